#include "tests/support/fuzz.h"

#include <err.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    ROUND_SECONDS = 60 /* of processor time, which a busy machine does not use up */
};

static uint64_t state;
static char epitaph[64];

/* SplitMix64. */
uint32_t fuzz_bits(void)
{
    uint64_t bits = state += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)(bits >> 32);
}

uint32_t fuzz_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)fuzz_bits() * limit >> 32);
}

uint32_t fuzz_word(void)
{
    uint32_t power = UINT32_C(1) << fuzz_below(32);

    switch (fuzz_below(6)) {
    case 0:
        return fuzz_bits();
    case 1:
        return fuzz_bits() & (power - 1);
    case 2:
        return power + fuzz_below(3) - 1;
    case 3:
        return ~fuzz_below(40);
    default:
        return fuzz_below(9);
    }
}

static void name_seed(int number)
{
    if (write(STDOUT_FILENO, epitaph, strlen(epitaph)) >= 0) {
        raise(number);
    }
}

static unsigned long setting(const char *name)
{
    const char *text = getenv(name);

    return text ? strtoul(text, NULL, 0) : 1;
}

greatest_test_res fuzz(greatest_test_res (*round)(void), unsigned rounds)
{
    static const int fatal[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGPROF};
    const struct sigaction action = {.sa_handler = name_seed, .sa_flags = SA_RESETHAND};
    unsigned long first = setting("FUZZ_SEED");
    greatest_test_res result = GREATEST_TEST_RES_PASS;

    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction present;

        /* A sanitizer's own handler says more, and then aborts. */
        sigaction(fatal[i], NULL, &present);
        if (present.sa_handler == SIG_DFL || fatal[i] == SIGABRT) {
            sigaction(fatal[i], &action, NULL);
        }
    }
    for (unsigned long count = rounds * setting("FUZZ_SCALE"), seed = first;
         seed - first < count && result == GREATEST_TEST_RES_PASS; seed++) {
        state = seed;
        snprintf(epitaph, sizeof epitaph, "in the round of FUZZ_SEED=%lu\n", seed);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = ROUND_SECONDS}, NULL);
        result = round();
    }
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    if (result != GREATEST_TEST_RES_PASS) {
        fputs(epitaph, stdout);
    }
    return result;
}

static void insert(struct fuzz_text *text, size_t at, const char *bytes, size_t count, size_t times)
{
    if (count * times > FUZZ_TEXT_BYTES - text->count) {
        return;
    }
    memmove(text->bytes + at + count * times, text->bytes + at, text->count - at);
    for (size_t i = 0; i < times; i++) {
        memmove(text->bytes + at + i * count, bytes, count);
    }
    text->count += count * times;
    text->bytes[text->count] = '\0';
}

void fuzz_add(struct fuzz_text *text, const char *format, ...)
{
    char part[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    insert(text, text->count, part, strlen(part), 1);
}

void fuzz_damage(struct fuzz_text *text, const char *const *words)
{
    uint32_t word_count = 1;

    while (words[word_count]) {
        word_count++;
    }
    for (uint32_t changes = 1 + fuzz_below(3); changes > 0; changes--) {
        size_t at = fuzz_below(text->count + 1);
        size_t span = fuzz_below(text->count - at < 8 ? text->count - at + 1 : 9);
        size_t times = fuzz_below(8) ? 1 : (1U << fuzz_below(18)) - fuzz_below(2);
        const char *word = words[fuzz_below(word_count)];
        char byte = (char)fuzz_bits();

        switch (fuzz_below(5)) {
        case 0:
            insert(text, at, &byte, 1, times);
            break;
        case 1:
            insert(text, at, text->bytes + at, span, times);
            break;
        case 2:
            span = fuzz_below(4) ? span : text->count - at;
            text->count -= span;
            memmove(text->bytes + at, text->bytes + at + span, text->count - at);
            text->bytes[text->count] = '\0';
            break;
        default:
            insert(text, at, word, strlen(word), times);
        }
    }
}

void fuzz_save(const char *path, const void *bytes, size_t count)
{
    /* Some file systems write a file to the disk at once if it has been truncated. */
    remove(path);

    FILE *file = fopen(path, "w");

    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
}
