#include "greatest.h"
#include "spmkit.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

TEST prints_its_version(void)
{
    struct outcome run = shell("spmkit --version");

    ASSERT_EQ(0, run.status);
    ASSERT_STR_EQ("spmkit " SPMKIT_VERSION "\n", run.out);
    PASS();
}

TEST every_listed_command_has_help_with_an_example(void)
{
    const char *names = shell("spmkit --help | sed -n 's/^  \\([a-z]*\\)  .*/\\1/p'").out;

    ASSERT_CONTAINS(names, "cc\nrun\ncompare\n");
    for (; *names; names = strchr(names, '\n') + 1) {
        const char *name = formatted("%.*s", (int)strcspn(names, "\n"), names);
        struct outcome help = shell("spmkit %s --help", name);
        const char *example = strcasestr(help.out, "example");

        ASSERT_EQm(name, 0, help.status);
        ASSERTm(name, example != NULL);
        ASSERT_CONTAINS(example, formatted("spmkit %s ", name));
        ASSERT_STR_EQ(help.out, shell("spmkit help %s", name).out);
    }
    PASS();
}

TEST answers_a_mistake_with_one_line(void)
{
    static const char *const cases[][2] = {
        {"walk", "unknown command 'walk'"},
        {"run", "no program was named"},
        {"run --fast p.elf", "unknown option --fast"},
        {"run p.elf --config", "--config needs a value"},
        {"run p.elf input.txt", "arguments after --"},
        {"run --set spm.size p.elf", "KEY=VALUE"},
        {"run --set spm.sise=1K p.elf", "did you mean 'spm.size'"},
        {"run --set spm.ways=3 p.elf", "power of two"},
        {"run --config a5 p.elf", "the presets are"},
        {"run --max-cycles -5 p.elf", "--max-cycles cannot be"},
        {"run --max-cycles 0 p.elf", "--max-cycles cannot be"},
        {"run --max-cycles 1,5M p.elf", "--max-cycles cannot be"},
        {"run --json absent/r.json p.elf", "cannot write absent/r.json"},
        {"run --json . p.elf", "Is a directory"},
        {"run absent.elf", "absent.elf"},
        {"compare absent.elf", "absent.elf"},
        {"compare --baseline a.elf b.elf c.elf", "name one program"},
        {"export p.elf", "unexpected 'p.elf'"},
        {"export -o system.yaml", "choose ini, c or sv"},
        {"export --config ideal --format sv", "no hardware"},
        {"export >/dev/full", "No space left"},
    };

    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        struct outcome run = shell("cd $SCRATCH && spmkit %s", cases[index][0]);

        ASSERT_EQm(cases[index][0], 125, run.status);
        ASSERT_CONTAINS(run.err, cases[index][1]);
        ASSERT_STR_EQ("\n", strchr(run.err, '\n'));
        ASSERT_STR_EQ("", run.out);
    }
    PASS();
}

TEST lays_configs_in_order_and_settings_last(void)
{
    shell("spmkit export --set 'spm.block = 128' --config sdram --config a2 --config ddr "
          "--json $SCRATCH/c.json");
    json_t *document = scratch_json("c.json");

    ASSERT_EQ(1, number_at(document, "format"));
    ASSERT_EQ(128, number_at(document, "config/spm.block"));
    ASSERT_EQ(2, number_at(document, "config/markov.scheme"));
    ASSERT_EQ(25, number_at(document, "config/memory.latency"));
    ASSERT_EQ(spmkit_key_count(), json_object_size(json_at(document, "config")));
    ASSERT_STR_EQ(shell("spmkit export --config default --config ddr").out,
                  shell("spmkit export --config ddr").out);
    PASS();
}

TEST exported_ini_reads_back(void)
{
    ASSERT_EQ(0, shell("spmkit export --config a4 --config virt -o $SCRATCH/all.ini").status);
    ASSERT_STR_EQ(file_contents(scratch_path("all.ini"), NULL),
                  shell("spmkit export --config $SCRATCH/all.ini").out);
    PASS();
}

TEST exported_c_sets_the_registers(void)
{
    static const char source[] =
        "#include <stdio.h>\n"
        "int main(void) {\n"
        "    volatile unsigned *registers = (volatile unsigned *)0x41000000;\n"
        "    printf(\"%u %u\", registers[0x1c / 4], registers[0x100 / 4]);\n"
        "}\n";

    ASSERT_EQ(0, shell("spmkit export --config a3 --config ddr -o $SCRATCH/boot.c").status);
    const char *program = compile_firmware("booted", source, "$SCRATCH/boot.c");
    ASSERT_STR_EQ("25 3", shell("spmkit run --config a1 %s", program).out);
    PASS();
}

TEST exported_parameters_fit_the_rtl(void)
{
    scratch_file("top.sv", "module top;\n"
                           "  spm_subsystem #(`SPM_PARAMETERS) u_spm ();\n"
                           "  if (spm_config_pkg::BlockBytes != 1024) $fatal(1, \"block\");\n"
                           "endmodule\n");
    struct outcome lint =
        shell("spmkit export --config a2 -o $SCRATCH/spm_config_pkg.sv && verilator --lint-only "
              "-Wno-PINMISSING --top-module top -f rtl/spm_subsystem.f "
              "$SCRATCH/spm_config_pkg.sv $SCRATCH/top.sv");

    ASSERT_EQm(lint.err, 0, lint.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(prints_its_version);
    RUN_TEST(every_listed_command_has_help_with_an_example);
    RUN_TEST(answers_a_mistake_with_one_line);
    RUN_TEST(lays_configs_in_order_and_settings_last);
    RUN_TEST(exported_ini_reads_back);
    RUN_TEST(exported_c_sets_the_registers);
    RUN_TEST(exported_parameters_fit_the_rtl);
    GREATEST_MAIN_END();
}
