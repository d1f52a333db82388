/* Repeated walks over a list whose nodes lie scattered over the heap.
 *
 * Arguments: the number of nodes, and of walks. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernels/kernel.h"

struct node {
    struct node *next;
    uint32_t value;
    uint32_t payload[4];
};

/* Each node is linked in after a random earlier one. */
static struct node *scatter(uint32_t count)
{
    struct node **nodes = malloc(count * sizeof(struct node *));
    struct node *head = calloc(1, sizeof *head);
    uint32_t random = 1;

    if (nodes == NULL || head == NULL) {
        exit(1);
    }
    nodes[0] = head;
    for (uint32_t i = 1; i < count; i++) {
        struct node *before = nodes[kernel_random(&random) % i];

        nodes[i] = malloc(sizeof(struct node));
        if (nodes[i] == NULL) {
            exit(1);
        }
        *nodes[i] = (struct node){.next = before->next, .value = i};
        before->next = nodes[i];
    }
    free(nodes);
    return head;
}

int main(int argc, char **argv)
{
    const struct node *head = scatter(kernel_argument(argc, argv, 1, 1 << 15));
    uint32_t sum = 0;

    for (uint32_t left = kernel_argument(argc, argv, 2, 16); left > 0; left--) {
        for (const struct node *node = head; node != NULL; node = node->next) {
            sum = sum * 31 + node->value;
        }
    }
    printf("%lu\n", (unsigned long)sum);
    return 0;
}
