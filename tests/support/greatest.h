/* A small test framework with the macro names of greatest, so that the same tests also build on
 * that project's header: `make test GREATEST_DIR=...`. Add only macros that it has too.
 *
 * A test program takes `-t TEXT` to run only the tests whose names contain TEXT. */
#ifndef GREATEST_H
#define GREATEST_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum greatest_test_res {
    GREATEST_TEST_RES_PASS = 0,
    GREATEST_TEST_RES_FAIL = -1,
    GREATEST_TEST_RES_SKIP = 1
} greatest_test_res;

struct greatest_state {
    const char *filter;
    const char *name;
    const char *suffix;
    unsigned passed, failed, skipped;
};

extern struct greatest_state greatest_state;

static inline int greatest_begin(const char *name)
{
    greatest_state.name = name;
    return !greatest_state.filter || strstr(name, greatest_state.filter);
}

static inline void greatest_end(greatest_test_res result)
{
    static const char *const verdicts[] = {"FAIL", "PASS", "SKIP"};
    const char *suffix = greatest_state.suffix;

    greatest_state.passed += result == GREATEST_TEST_RES_PASS;
    greatest_state.failed += result == GREATEST_TEST_RES_FAIL;
    greatest_state.skipped += result == GREATEST_TEST_RES_SKIP;
    printf("%s %s %s\n", verdicts[result + 1], greatest_state.name, suffix ? suffix : "");
    fflush(stdout);
    greatest_state.suffix = NULL;
}

/* Names one run of a test that takes an argument. */
static inline void greatest_set_test_suffix(const char *suffix)
{
    greatest_state.suffix = suffix;
}

#define GREATEST_MAIN_DEFS() struct greatest_state greatest_state
#define GREATEST_MAIN_BEGIN()                                                                      \
    (greatest_state.filter = argc == 3 && strcmp(argv[1], "-t") == 0 ? argv[2] : NULL)
#define GREATEST_MAIN_END()                                                                        \
    printf("Pass: %u, fail: %u, skip: %u.\n", greatest_state.passed, greatest_state.failed,        \
           greatest_state.skipped);                                                                \
    return greatest_state.failed ? EXIT_FAILURE : EXIT_SUCCESS

#define TEST static greatest_test_res
#define SUITE(name) static void name(void)
#define RUN_SUITE(name) name()
#define GREATEST_RUN(name, call) (greatest_begin(name) ? greatest_end(call) : (void)0)
#define RUN_TEST(test) GREATEST_RUN(#test, test())
#define RUN_TEST1(test, argument) GREATEST_RUN(#test, test(argument))
#define RUN_TESTp(test, ...) GREATEST_RUN(#test, test(__VA_ARGS__))

/* Fails the test, with a message as for printf, unless the condition holds. */
#define GREATEST_REQUIRE(condition, ...)                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("%s:%d: ", __FILE__, __LINE__);                                                 \
            printf(__VA_ARGS__);                                                                   \
            putchar('\n');                                                                         \
            return GREATEST_TEST_RES_FAIL;                                                         \
        }                                                                                          \
    } while (0)

#define PASS() return GREATEST_TEST_RES_PASS
#define SKIPm(message) return puts(message), GREATEST_TEST_RES_SKIP
#define FAILm(message) GREATEST_REQUIRE(0, "%s", message)

/* Calls a helper that uses the assertions, and stops if it did not pass. */
#define CHECK_CALL(call)                                                                           \
    do {                                                                                           \
        greatest_test_res greatest_result = (call);                                                \
        if (greatest_result != GREATEST_TEST_RES_PASS) {                                           \
            return greatest_result;                                                                \
        }                                                                                          \
    } while (0)

#define ASSERTm(message, condition) GREATEST_REQUIRE(condition, "%s", message)
#define ASSERT(condition) ASSERTm(#condition, condition)
#define ASSERT_FALSEm(message, condition) ASSERTm(message, !(condition))
#define ASSERT_FALSE(condition) ASSERT(!(condition))
#define ASSERT_EQm(message, expected, got) ASSERTm(message, (expected) == (got))
#define ASSERT_EQ(expected, got) ASSERT((expected) == (got))
#define ASSERT_NEQ(expected, got) ASSERT((expected) != (got))
#define ASSERT_GT(left, right) ASSERT((left) > (right))
#define ASSERT_GTE(left, right) ASSERT((left) >= (right))
#define ASSERT_LT(left, right) ASSERT((left) < (right))
#define ASSERT_LTE(left, right) ASSERT((left) <= (right))
#define ASSERT_MEM_EQ(expected, got, size) ASSERT(memcmp(expected, got, size) == 0)

/* These two evaluate their arguments again when they fail. */
#define ASSERT_EQ_FMTm(message, expected, got, format)                                             \
    GREATEST_REQUIRE((expected) == (got), "%s: expected " format ", got " format, message,         \
                     expected, got)
#define ASSERT_EQ_FMT(expected, got, format) ASSERT_EQ_FMTm(#got, expected, got, format)

#define ASSERT_IN_RANGE(expected, got, tolerance)                                                  \
    do {                                                                                           \
        double greatest_expected = (expected), greatest_got = (got);                               \
        GREATEST_REQUIRE(greatest_got >= greatest_expected - (tolerance) &&                        \
                             greatest_got <= greatest_expected + (tolerance),                      \
                         "%s: expected %g, got %g", #got, greatest_expected, greatest_got);        \
    } while (0)

#define ASSERT_STR_EQ(expected, got)                                                               \
    do {                                                                                           \
        const char *greatest_expected = (expected), *greatest_got = (got);                         \
        GREATEST_REQUIRE(strcmp(greatest_expected, greatest_got) == 0,                             \
                         "%s: expected \"%s\", got \"%s\"", #got, greatest_expected,               \
                         greatest_got);                                                            \
    } while (0)

#endif
