#include "greatest.h"
#include "spmkit.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <unistd.h>

static const char source[] =
    "#include <spm.h>\n#include <stdio.h>\n#include <time.h>\n"
    "int main(int argc, char **argv) {\n"
    "    char word[16] = \"\";\n"
    "    scanf(\"%15s\", word);\n"
    "    printf(\"%s %ld %u\\n\", word, (long)clock(), (unsigned)spm_cycles());\n"
    "    FILE *log = fopen(\"log.txt\", \"a+\");\n"
    "    fprintf(log, \"%s\\n\", argv[1]);\n"
    "    rewind(log);\n"
    "    fputs(fgets(word, sizeof word, log), stderr);\n"
    "    if (argc > 2) fopen(argv[2], \"w\");\n"
    "    return remove(\"doomed.txt\");\n"
    "}\n";

static const char *replayed_program;
static const char *files_program;

/* Runs in the scratch folder. NULL unless the program exits with 0. */
static spmkit_transcript *run(const char *program, const char *preset, spmkit_host_options host)
{
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    spmkit_config_load(config, preset, &error);
    host.transcript = keep_reachable(spmkit_transcript_create(&error));
    spmkit *simulation =
        spmkit_create(config, &(spmkit_options){.program = program, .host = host}, &error);
    if (!simulation) {
        puts(error.message);
        exit(EXIT_FAILURE);
    }
    spmkit_outcome outcome = spmkit_run(simulation, UINT64_MAX);
    spmkit_destroy(simulation);
    spmkit_config_destroy(config);
    return outcome.stop == SPMKIT_EXITED && outcome.exit_code == 0 ? host.transcript : NULL;
}

static spmkit_transcript *rerun(const spmkit_transcript *first, const char *word, const char *file)
{
    const char *arguments[] = {word, file};
    return run(replayed_program, "ideal",
               (spmkit_host_options){
                   .arguments = arguments, .argument_count = file ? 2 : 1, .replay = first});
}

TEST replays_input_and_clocks_and_finds_differences(void)
{
    scratch_file("log.txt", "old\n");
    scratch_file("doomed.txt", "kept");
    const char *word = "same";
    FILE *input = fopen(scratch_file("input", "hello\n"), "r");
    spmkit_transcript *first =
        run(replayed_program, "cache",
            (spmkit_host_options){.arguments = &word, .argument_count = 1, .input = input});
    fclose(input);
    ASSERT(first);
    ASSERT_CONTAINS(spmkit_transcript_output(first, NULL), "hello ");
    ASSERT_STR_EQ("old\n", spmkit_transcript_errors(first, NULL));

    spmkit_error why = {""};
    ASSERTm(why.message, spmkit_transcript_same(first, rerun(first, "same", NULL), &why));
    ASSERT_FALSE(spmkit_transcript_same(first, rerun(NULL, "same", NULL), &why));
    ASSERT_STR_EQ("standard output differs at byte 1, in line 1", why.message);
    ASSERT_FALSE(spmkit_transcript_same(first, rerun(first, "sane", NULL), &why));
    ASSERT_CONTAINS(why.message, "/log.txt differs at byte 7, in line 2");
    ASSERT_FALSE(spmkit_transcript_same(first, rerun(first, "same", "extra.txt"), &why));
    ASSERT_CONTAINS(why.message, "only one run wrote");

    ASSERT_STR_EQ("old\n", file_contents("log.txt", NULL));
    ASSERT_STR_EQ("kept", file_contents("doomed.txt", NULL));
    ASSERT_NEQ(0, access("extra.txt", F_OK));
    PASS();
}

TEST private_files_behave_as_real_ones(void)
{
    spmkit_transcript *transcript = run(files_program, "ideal", (spmkit_host_options){0});

    ASSERT(transcript);
    ASSERT_STR_EQ("ok\n", spmkit_transcript_output(transcript, NULL));
    ASSERT_NEQ(0, access("unflushed.txt", F_OK));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    replayed_program = compile_firmware("replayed", source, "");
    files_program = compile_firmware("files", "#include <files.c>\n", "-I tests/firmware/programs");
    if (chdir(scratch_path(".")) != 0) {
        return EXIT_FAILURE;
    }
    RUN_TEST(replays_input_and_clocks_and_finds_differences);
    RUN_TEST(private_files_behave_as_real_ones);
    GREATEST_MAIN_END();
}
