/* The workloads against their builds for the host, and the files that two of them read. */
#include "greatest.h"
#include "tests/support/shell.h"

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"

/* What the host's build prints for a file with this text. */
static struct outcome native(const char *workload, const char *text)
{
    return shell("build/firmware/native/%s %s", workload, scratch_file("input", text));
}

TEST agrees_with_the_host(const char *workload, const char *system, const char *argument)
{
    struct outcome host = shell("build/firmware/native/%s %s", workload, argument);
    struct outcome run =
        shell("spmkit run %s build/firmware/workloads/%s.elf -- %s", system, workload, argument);

    ASSERT_CONTAINS(host.out, ", correct\n");
    ASSERT_STR_EQ(host.out, run.out);
    ASSERT_EQ(0, run.status);
    PASS();
}

TEST reads_alike(const char *workload, const char *plain, const char *variant)
{
    struct outcome expected = native(workload, plain);
    struct outcome got = native(workload, variant);

    ASSERT_CONTAINS(expected.out, ", correct\n");
    ASSERT_STR_EQ("", got.err);
    ASSERT_STR_EQ(expected.out, got.out);
    PASS();
}

TEST reads_apart(const char *workload, const char *first, const char *second)
{
    struct outcome one = native(workload, first);
    struct outcome other = native(workload, second);

    ASSERT(one.status == 0 && other.status == 0 && strcmp(one.out, other.out) != 0);
    PASS();
}

TEST refuses(const char *workload, const char *text, const char *cause)
{
    struct outcome run = native(workload, text);

    ASSERT_CONTAINS(run.err, cause);
    ASSERT_EQ(2, run.status);
    PASS();
}

static const char symmetric[] = GENERAL "3 3 5\n1 1 4\n2 1 -1.5\n1 2 -1.5\n2 2 20\n3 3 0.25\n";
static const char skew[] = GENERAL "3 3 4\n2 1 3\n1 2 -3\n3 1 5\n1 3 -5\n";
static const char path_graph[] = "4 2\n2\n1 3\n2\n\n";
static const char weighted_graph[] = "3 2 1\n2 5\n1 5 3 2\n2 2\n";

SUITE(matrices)
{
    static const char *const alike[][2] = {
        {symmetric, "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 4\n2 1 -1.5\n2 2 "
                    "20\n3 3 .25"},
        {symmetric,
         "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Real Symmetric \r\n% note\r\n\r\n 3\t3 4\r\n"
         "3 3 2.5D-01\r\n1 1 +4.000000000000001\r\n% more\r\n2 2 2e1\r\n2 1 "
         "-15000000000e-10\r\n\r\n"},
        {symmetric, "%%MatrixMarket matrix coordinate integer symmetric\r3 3 4\r1 1 400\r2 1 "
                    "-150\r2 2 2000\r3 3 25\r"},
        {skew, "%%MatrixMarket matrix coordinate real skew-symmetric\n3 3 2\n2 1 3\n3 1 5\n"},
        {GENERAL "2 3 2\n1 3 7\n2 1 7\n",
         "%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 3\n2 1\n"},
        {GENERAL "2 2 4\n1 1 1\n2 1 2\n1 2 3\n2 2 4\n",
         "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n"},
        {GENERAL "2 2 4\n1 1 1\n2 1 2\n1 2 2\n2 2 4\n",
         "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n4\n"},
        {GENERAL "2 2 2\n2 1 2\n1 2 -2\n",
         "%%MatrixMarket matrix array real skew-symmetric\n2 2\n2\n"},
    };
    static const char *const refused[][2] = {
        {"", "is empty"},
        {"\x1f\x8b\x08", "compressed"},
        {"3 3 1\n1 1 1\n", "input:1: expected %%MatrixMarket"},
        {"%%MatrixMarket matrix coordinate complex general\n", "found \"complex\""},
        {"%%MatrixMarket matrix coordinate real symmetric\n2 3 0\n", "must be square"},
        {GENERAL "2 2 99999999999\n", "input:2: the number of entries must be from 0 to"},
        {GENERAL "2 2 2\n1 1 1\n", "ends after 1 of its 2 entries"},
        {GENERAL "2 2 1\n1 1 1\n2 2 1\n", "input:4: there are more than the 1"},
        {GENERAL "2 2 1\n0 1 1\n", "input:3: a row number must be from 1 to 2"},
        {GENERAL "2 2 1\n1 3 1\n", "a column number must be from 1 to 2"},
        {GENERAL "2 2 1\n1 1\n", "a value is missing"},
        {GENERAL "2 2 1\n1 1 nan\n", "found \"nan\""},
        {GENERAL "2 2 1\n1 1 1,5\n", "found \",5\""},
        {GENERAL "2 2 1\n1 1 1 2\n", "expected the end of the line"},
    };
    for (size_t i = 0; i < sizeof alike / sizeof *alike; i++) {
        RUN_TESTp(reads_alike, "spmv", alike[i][0], alike[i][1]);
    }
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        RUN_TESTp(refuses, "spmv", refused[i][0], refused[i][1]);
    }
    RUN_TESTp(reads_apart, "spmv", skew, GENERAL "3 3 4\n2 1 3\n1 2 3\n3 1 5\n1 3 5\n");
    RUN_TESTp(reads_apart, "spmv", skew, GENERAL "3 3 4\n2 1 3\n1 2 -3e1\n3 1 5\n1 3 -5\n");
    RUN_TESTp(agrees_with_the_host, "spmv", "--config a2", scratch_file("a.mtx", symmetric));
}

SUITE(graphs)
{
    static const char *const alike[][2] = {
        {path_graph, "\xef\xbb\xbf% note\r\n4 2 000\r\n 2 \r\n% more\r\n3\t1\r\n2"},
        {path_graph, "4 2 10\n7 2\n7 1 3\n7 2\n7\n"},
        {path_graph, "4 2 110 2\n1 7 0 2\n1 7 0 1 3\n1 7 0 2\n1 7 0\n\n\n"},
        {path_graph, "4 2 001\n2 9\n1 9 3 9\n2 9\n\n"},
        {weighted_graph, "3 2 111\n1 8 2 5\n1 8 1 5 3 2\n1 8 2 2\n"},
    };
    static const char *const refused[][2] = {
        {"3\n", "input:1: the number of edges is missing"},
        {"3 2 2\n", "fmt must be"},
        {"3 2 1 2\n", "ncon is given"},
        {"3 2\n2\n1 3\n", "ends after 2 of its 3 nodes"},
        {"2 1\n2\n1\n1\n", "more than the 2 nodes"},
        {"3 4\n2\n1 3\n2\n", "announces 4 edges, but holds 2"},
        {"3 1\n2\n1 3\n2\n", "more than the 1 edges"},
        {"2 1\n1\n", "input:2: node 1 lists itself"},
        {"2 1\n0\n", "a neighbour's number must be from 1 to 2"},
        {"3 2\n2\n1 3\n1\n", "input:4: node 3 and the earlier nodes disagree"},
        {"2 1 1\n2 5\n1 6\n", "disagree"},
        {"2 1 1\n2\n1\n", "an edge's weight is missing"},
    };
    for (size_t i = 0; i < sizeof alike / sizeof *alike; i++) {
        RUN_TESTp(reads_alike, "mesh", alike[i][0], alike[i][1]);
    }
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        RUN_TESTp(refuses, "mesh", refused[i][0], refused[i][1]);
    }
    RUN_TESTp(reads_apart, "mesh", weighted_graph, "3 2\n2\n1 3\n2\n");
    RUN_TESTp(agrees_with_the_host, "mesh", "--config a2", scratch_file("a.graph", weighted_graph));
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    static const char *const workloads[] = {"spmv",  "mesh",   "molecules", "anneal",
                                            "store", "filter", "water"};
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        RUN_TESTp(agrees_with_the_host, workloads[i], "--config cache --set memory.size=256K",
                  "tiny");
        RUN_TESTp(agrees_with_the_host, workloads[i], "--config a4 --engine model", "");
        RUN_TESTp(agrees_with_the_host, workloads[i], "--config ideal", "full");
    }
    RUN_SUITE(matrices);
    RUN_SUITE(graphs);
    GREATEST_MAIN_END();
}
