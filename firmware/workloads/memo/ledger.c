/* A ledger that is asked for its total far more often than it changes. It uses no spmkit library:
 * `spmkit optimize` finds the loop. */
#include "../support/workload.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    REQUESTS = 400,
    REQUESTS_A_PAYMENT = 16,
    LARGEST_AMOUNT = 100000
};

static const uint32_t account_counts[WORKLOAD_SIZES] = {4000, 32000, 400000};

static int64_t total_of(const int32_t *balances, uint32_t count)
{
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += balances[i];
    }
    return total;
}

int main(int argc, char **argv)
{
    uint32_t count = account_counts[workload_start("ledger", argc, argv, NULL)];
    int32_t *balances = workload_allocate(count, sizeof *balances);
    uint32_t random = 1;
    int64_t booked = 0;
    for (uint32_t i = 0; i < count; i++) {
        balances[i] = workload_random_offset(&random, LARGEST_AMOUNT);
        booked += balances[i];
    }
    printf("ledger: %" PRIu32 " accounts, %d requests\n", count, REQUESTS);

    uint32_t checksum = 0;
    bool correct = true;
    for (int request = 0; request < REQUESTS; request++) {
        if (workload_random(&random, REQUESTS_A_PAYMENT) == 0) {
            int32_t amount = workload_random_offset(&random, LARGEST_AMOUNT);
            balances[workload_random(&random, count)] += amount;
            booked += amount;
        }
        int64_t total = total_of(balances, count);
        correct &= total == booked;
        checksum = workload_fold(checksum, (uint32_t)total);
    }
    return workload_finish(checksum, correct);
}
