/* Plain loops for the memo pass, against references that it cannot touch, while memory changes in
 * every way there is. Arguments: a seed, the rounds, and a file to read. It prints how many calls
 * were too quick to have run their loop. */
#include "../../../../firmware/programs/alarm.h"
#include "../../../../firmware/programs/check.h"

#include <fcntl.h>
#include <spm_dma.h>
#include <spm_track.h>
#include <string.h>
#include <unistd.h>

enum {
    COUNT = 300,
    PAGES = 24,
    KERNELS = 6
};

static struct {
    int before[3], words[COUNT], after[3];
} crowd;
static int pages[PAGES][1024];
static int *block;
static int weights[4], scale = 3, total;

#define SHARED(lvalue) (*(const volatile __typeof__(lvalue) *)&(lvalue))

static unsigned weigh(unsigned x)
{
    return x * scale + weights[x % 4];
}

static unsigned kernel(unsigned kind, const int *words, int count)
{
    unsigned result = 0;
    const unsigned char *byte = (const unsigned char *)words;
    int most = 0;
    switch (kind) {
    case 0:
        for (int i = 0; i < count; i++) {
            result += words[i];
            most = words[i] > most ? words[i] : most;
        }
        return result ^ most;
    case 1:
        for (int i = 0; i < count; i++) {
            result = result * 33 + words[i] * (unsigned)scale;
        }
        return result;
    case 2:
        while (byte < (const unsigned char *)(words + count)) {
            result = result * 33 + *byte++;
        }
        return result;
    case 3:
        for (int i = 0; i < count; i++) {
            result ^= weigh(words[i]);
        }
        return result;
    case 4:
        for (int i = 0; i < count; i++) {
            if ((words[i] & 127) == 127) {
                return i;
            }
        }
        return -1;
    default:
        return weigh(count);
    }
}

static unsigned reference(unsigned kind, const int *words, int count)
{
    unsigned result = 0;
    int most = 0;
    for (int i = 0; i < count && kind < 5; i++) {
        unsigned word = SHARED(words[i]);
        most = (int)word > most ? (int)word : most;
        if (kind == 4 && (word & 127) == 127) {
            return i;
        }
        for (int shift = 0; kind == 2 && shift < 32; shift += 8) {
            result = result * 33 + (word >> shift & 255);
        }
        result = kind == 0   ? result + word
                 : kind == 1 ? result * 33 + word * SHARED(scale)
                 : kind == 3 ? result ^ (word * SHARED(scale) + SHARED(weights[word % 4]))
                             : result;
    }
    return kind == 0   ? result ^ most
           : kind == 4 ? -1
           : kind == 5 ? count * SHARED(scale) + SHARED(weights[count % 4])
                       : result;
}

static unsigned draw(unsigned *state, unsigned bound)
{
    *state = *state * 747796405u + 2891336453u;
    return (unsigned)((unsigned long long)*state * bound >> 32);
}

/* Half of the places are near an end, where sub-pages are shared. */
static unsigned draw_place(unsigned *state, unsigned count)
{
    unsigned place = draw(state, draw(state, 2) ? count : 3);
    return draw(state, 2) ? place : count - 1 - place;
}

static unsigned main_state, interrupt_state, quick_calls;
static volatile unsigned interrupt_writes, current_kind, is_copying;

/* It flips bits, so that a value often comes back to what it was. */
__attribute__((interrupt)) void spm_timer_interrupt(void)
{
    unsigned action = draw(&interrupt_state, 64);
    if (action < 3) {
        crowd.words[action ? (action - 1) * (COUNT - 1) : COUNT / 2] ^= 1;
        interrupt_writes++;
    } else if (action == 3) {
        scale ^= 4;
        interrupt_writes++;
    } else if (action < 6) {
        crowd.after[0]++;
    } else if (action < 8 && !is_copying) {
        CHECK(kernel(current_kind, crowd.words, COUNT) ==
              reference(current_kind, crowd.words, COUNT));
    }
    alarm_after(20 + draw(&interrupt_state, draw(&interrupt_state, 2) ? 600 : 20000));
}

static void compare(unsigned kind, const int *words, int count)
{
    unsigned writes = interrupt_writes, start = spm_cycles_low();
    current_kind = kind;
    unsigned result = kernel(kind, words, count);
    quick_calls += kind < 4 && spm_cycles_low() - start < 4u * count;
    unsigned expected = reference(kind, words, count);
    CHECK(result == expected || writes != interrupt_writes);
}

static void evict(void)
{
    for (int page = 0; page < PAGES; page++) {
        spm_track(pages[page], sizeof(int));
        pages[page][0]++;
    }
}

static void copy_in(int *words, unsigned count, unsigned kind)
{
    int *direct = spm_direct_split(1024);
    unsigned place = draw_place(&main_state, count);
    direct[0] = draw(&main_state, 1 << 20);
    is_copying = 1;
    spm_ticket ticket = spm_dma_copy_2d(words + place, 0, direct, 0, sizeof *words, 40);
    kernel(kind, words, count);
    spm_dma_wait(ticket);
    is_copying = 0;
}

static void change(int *words, unsigned count, unsigned kind, int file)
{
    unsigned place = draw_place(&main_state, count), value = draw(&main_state, 1 << 20);
    switch (draw(&main_state, 12)) {
    case 0:
        *(int *)((uintptr_t)words + place * sizeof *words) = value;
        break;
    case 1:
        ((char *)words)[draw_place(&main_state, count * sizeof *words)] = value;
        break;
    case 2:
        copy_in(words, count, kind);
        break;
    case 3:
        lseek(file, value % 1000, SEEK_SET);
        CHECK(read(file, words + place, 3) == 3);
        break;
    case 4:
        free(block);
        block = malloc(COUNT * sizeof *block);
        break;
    case 5:
        block = realloc(block, (COUNT + value % 200) * sizeof *block);
        break;
    case 6:
        crowd.before[2] = crowd.after[0] = value;
        break;
    case 7:
        words[place] = value;
        evict();
        break;
    case 8:
        memset(words + place, value, 2);
        break;
    case 9:
        weights[value % 4] = value;
        break;
    case 10:
        spm_untrack(words, count * sizeof *words);
        words[place]++;
        break;
    default:
        /* Enough stamps to take a narrow counter around. */
        words[place]++;
        for (unsigned turn = value % 40; turn > 0; turn--) {
            spm_track(pages[0], sizeof(int));
            pages[0][0]++;
        }
    }
}

/* The loop writes to a variable that it may also read through the pointer. */
static void add_to_total(const int *words, int count)
{
    for (int i = 0; i < count; i++) {
        total += words[i];
    }
}

int main(int argc, char **argv)
{
    int local[COUNT] = {0};
    int file = argc > 3 ? open(argv[3], O_RDONLY) : -1;
    unsigned rounds = argc > 3 ? strtoul(argv[2], NULL, 10) : 0;

    main_state = argc > 3 ? strtoul(argv[1], NULL, 10) : 0;
    interrupt_state = ~main_state;
    block = calloc(COUNT, sizeof *block);
    for (unsigned round = 0; round < rounds; round++) {
        unsigned kind = draw(&main_state, KERNELS), which = draw(&main_state, 4);
        unsigned count = COUNT - (draw(&main_state, 8) == 0);

        if (round == rounds / 2) {
            alarm_enable();
            alarm_after(100);
        }
        for (int step = 0; step < 6; step++) {
            int *words = which == 0 ? block : which == 1 ? local : crowd.words;
            compare(kind, words, count);
            if (step % 2) {
                change(words, count, kind, file);
            }
        }
        total = round % 2 + 1;
        add_to_total(&total, 1);
        CHECK(total == 2 * (int)(round % 2 + 1));
    }
    printf("%u\n", quick_calls);
    return 0;
}
