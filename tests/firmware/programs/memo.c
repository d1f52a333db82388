/* The three kinds of check of spm_memo.h, used by hand. With "no-hardware", tracked ones only have
 * to be right. */
#include "alarm.h"
#include "check.h"

#include <setjmp.h>
#include <spm_dma.h>
#include <spm_memo.h>
#include <spm_track.h>

enum {
    WORDS = 16384,
    PARTS = 64
};

static unsigned computed;
static spm_word table[WORDS] SPM_TRACKED;

static inline __attribute__((always_inline)) void square(const struct spm_memo *memo, spm_word x)
{
    spm_word key[2] = {x, ~x}, value[2];
    if (!spm_memo_find(memo, key, value)) {
        computed++;
        value[0] = x * x + 1;
        value[1] = x + 7;
        spm_memo_save(memo, key, value);
    }
    CHECK(value[0] == x * x + 1 && value[1] == x + 7);
}

static unsigned computations(const struct spm_memo *memo, unsigned keys, unsigned rounds)
{
    computed = 0;
    for (unsigned call = 0; call < keys * rounds; call++) {
        square(memo, call % keys);
    }
    return computed;
}

static void histories(void)
{
    SPM_MEMO(one, 2, 2, 1, 8);
    SPM_MEMO(five, 2, 2, 5, 8);
    SPM_MEMO(also_five, 2, 2, 5, 8);
    SPM_MEMO(many, 2, 2, 256, 8);
    SPM_MEMO(zeros, 1, 1, 32, 8);
    spm_word key[1] = {0}, value[1] = {9};

    CHECK(computations(&one, 1, 10) == 1);
    CHECK(computations(&five, 5, 10) == 5);
    CHECK(computations(&also_five, 6, 2) == 12);
    CHECK(computations(&many, 64, 10) < 80);

    /* An empty entry is all zeros, and matches no key. */
    CHECK(!spm_memo_find(&zeros, key, value));
    spm_memo_save(&zeros, (spm_word[]){1}, value);
    CHECK(!spm_memo_find(&zeros, key, value));
}

static void switching_off(void)
{
    SPM_MEMO(memo, 2, 2, 1, 2);
    unsigned rested = 0;

    for (spm_word x = 0; x < 4000; x++) {
        rested += memo.state->rest != 0;
        square(&memo, x);
    }
    CHECK(rested > 3800);
    CHECK(computations(&memo, 1, 4000) < 2000 && computations(&memo, 1, 100) == 0);
}

static inline __attribute__((always_inline)) spm_word
sum_with(const struct spm_memo *memo, const spm_word *words, unsigned count)
{
    spm_word key[2] = {(spm_word)words, count}, value[1];
    if (spm_memo_find(memo, key, value)) {
        return value[0];
    }

    struct spm_memo_range range = spm_memo_elements(words, count, sizeof *words);
    struct spm_memo_run run;
    struct spm_memo_part part = {0, count, 1, key};
    bool began = spm_memo_begin(memo, &run, key, &range);
    bool in_parts = began && memo->parts;
    spm_word sum = 0;
    for (bool first = true; in_parts ? spm_memo_next_part(&run, sizeof *words, &part) : first;
         first = false) {
        if (part.spm_changed) {
            spm_word own = 0;
            for (spm_word i = part.spm_first; i < part.spm_end; i++) {
                own += words[i];
            }
            computed += part.spm_end - part.spm_first;
            part.spm_value[0] = own;
        }
        sum += part.spm_value[0];
    }
    if (began) {
        spm_memo_end(memo, &run, (spm_word[]){sum});
    }
    return sum;
}

SPM_MEMO_TRACKED(whole, 2, 1, 1, 64, 1, 0);
SPM_MEMO_TRACKED(parted, 2, 1, 1, 64, 1, PARTS);

static unsigned words_read(const struct spm_memo *memo, unsigned first, unsigned count)
{
    spm_word expected = 0;
    for (unsigned i = 0; i < count; i++) {
        expected += ((volatile spm_word *)table)[first + i];
    }
    computed = 0;
    CHECK(sum_with(memo, table + first, count) == expected);
    return computed;
}

static void structures(bool has_unit)
{
    enum {
        FIRST = 5,
        COUNT = 4000
    };

    CHECK(words_read(&whole, FIRST, COUNT) == COUNT);
    CHECK(words_read(&parted, FIRST, COUNT) == COUNT);
    CHECK(words_read(&whole, FIRST, COUNT) == (has_unit ? 0 : COUNT));

    table[FIRST - 1]++;
    table[FIRST + COUNT]++;
    CHECK(words_read(&whole, FIRST, COUNT) == (has_unit ? 0 : COUNT));

    table[2000]++;
    CHECK(words_read(&whole, FIRST, COUNT) == COUNT);
    CHECK(words_read(&parted, FIRST, COUNT) < (has_unit ? COUNT / 10 : COUNT + 1));
    CHECK(words_read(&whole, FIRST, COUNT - 1) == COUNT - 1);
    CHECK(words_read(&parted, FIRST, 0) == 0);
    if (!has_unit) {
        return;
    }

    spm_untrack(table, sizeof table);
    CHECK(words_read(&whole, FIRST, COUNT - 1) == COUNT - 1);
    spm_flush(table + 1000, 64);
    spm_invalidate(table + 1000, 64);
    CHECK(words_read(&whole, FIRST, COUNT - 1) == COUNT - 1);

    spm_word *direct = spm_direct_split(8192), key[2] = {(spm_word)(table + FIRST), COUNT - 1};
    spm_ticket ticket = spm_dma_copy_2d(table + 64, 128, direct, 0, 4, 60);
    CHECK(!spm_memo_find(&whole, key, key) && !spm_dma_done(ticket));
    spm_dma_wait(ticket);
    CHECK(words_read(&whole, FIRST, COUNT - 1) == COUNT - 1);
}

__attribute__((noipa)) static unsigned cycles_of_hit(unsigned count)
{
    SPM_MEMO_TRACKED(memo, 0, 1, 1, 64, 1, 0);
    spm_word value[1] = {count};
    unsigned start = spm_cycles_low();
    if (spm_memo_find(&memo, value, value)) {
        return spm_cycles_low() - start - 1;
    }
    struct spm_memo_range range = spm_memo_elements(table, count, sizeof *table);
    struct spm_memo_run run;
    if (spm_memo_begin(&memo, &run, value, &range)) {
        spm_memo_end(&memo, &run, value);
    }
    return 0;
}

static void costs(void)
{
    for (unsigned count = 64; count <= WORDS; count *= 16) {
        spm_untrack_all();
        CHECK(cycles_of_hit(count) == 0);
        cycles_of_hit(count);
        unsigned cycles = cycles_of_hit(count);
        CHECK(cycles > 0 && cycles < 30);
    }
}

SPM_MEMO(shared, 2, 2, 1, 64);
static volatile unsigned interrupts, met_busy;
static volatile spm_word interrupt_key;

static jmp_buf tasks[2];
static volatile unsigned running_task, has_tasks, rounds_of[2];

/* Each task changes and sums its own words, through the same memos as the other. */
static void take_turn(unsigned task)
{
    spm_word *words = table + 1 + 150 * task;
    unsigned round = rounds_of[task]++;
    spm_word expected = 0;

    words[round * 7 % 150] += round % 3 == 0;
    for (unsigned i = 0; i < 150; i++) {
        expected += ((volatile spm_word *)words)[i];
    }
    for (unsigned i = 0; i < 6; i++) {
        square(&shared, task + i / 2);
    }
    CHECK(sum_with(&parted, words, 150) == expected && sum_with(&parted, words, 150) == expected);
}

static void second_task(void)
{
    __asm__ volatile("csrsi mstatus, 8" ::: "memory");
    for (;;) {
        take_turn(1);
    }
}

__attribute__((noinline)) static void switch_tasks(void)
{
    static _Alignas(16) char stack[4096];
    volatile uint32_t pc, status;

    __asm__ volatile("csrr %0, mepc\ncsrr %1, mstatus" : "=r"(pc), "=r"(status));
    alarm_after(250 + interrupts++ * 37 % 900);
    if (!setjmp(tasks[running_task])) {
        running_task ^= 1;
        if (has_tasks++ == 1) {
            __asm__ volatile("mv sp, %0\njr %1" : : "r"(stack + sizeof stack), "r"(second_task));
        }
        longjmp(tasks[running_task], 1);
    }
    __asm__ volatile("csrw mepc, %0\ncsrw mstatus, %1" : : "r"(pc), "r"(status));
}

static void preempting(void)
{
    has_tasks = 1;
    alarm_after(100);
    while (rounds_of[0] < 150) {
        take_turn(0);
    }
    spm_interrupts_off();
    CHECK(rounds_of[1] > 50);
}

__attribute__((interrupt)) void spm_timer_interrupt(void)
{
    if (has_tasks) {
        switch_tasks();
        return;
    }
    alarm_cancel();
    met_busy += (shared.state->version & SPM_MEMO_BUSY) != 0;
    square(&shared, interrupt_key);
    interrupts++;
}

/* An interrupt that uses the same memo comes at each instruction of a miss and of a hit. */
static void entering_again(void)
{
    alarm_enable();
    for (unsigned round = 0; round < 3 * 260; round++) {
        unsigned before = interrupts;
        square(&shared, 1);
        interrupt_key = 1 + round % 3;
        alarm_after(round / 3);
        square(&shared, 2);
        square(&shared, 2);
        while (interrupts == before) {
        }
    }
    CHECK(met_busy > 0);
}

int main(int argc, char **argv)
{
    (void)argv;
    histories();
    switching_off();
    structures(argc == 1);
    if (argc == 1) {
        costs();
    }
    entering_again();
    preempting();
    puts("ok");
    return 0;
}
