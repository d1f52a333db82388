/* Writes what follows from spm_regs.def and keys.def.
 *
 *   generate package      prints spm_regs_pkg.sv
 *   generate page <PAGE   prints a Markdown page with each `<!-- table: NAME -->` filled in anew */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/config/keys.h"
#include "rtl/regs/spm_regs.h"

/* Prints a localparam up to its value, with NAME_IN_CAPITALS as NameInCapitals. */
static void declare(const char *type, const char *prefix, const char *name)
{
    printf("  localparam %s %s", type, prefix);
    for (const char *letter = name; *letter; letter++) {
        if (*letter != '_') {
            putchar(letter == name || letter[-1] == '_' ? *letter : tolower(*letter));
        }
    }
    printf(" = ");
}

static void print_package(void)
{
    puts("// The register map. `make generate` writes this file from spm_regs.def.\n"
         "package spm_regs_pkg;\n"
         "  /* verilator lint_off UNUSEDPARAM */\n\n"
         "  // Byte offsets in the register window.");
#define SPM_REGISTER(name, offset, words, access, meaning)                                         \
    declare("logic [11:0]", "Reg", #name);                                                         \
    printf("12'h%03x;\n", offset);
#include "rtl/regs/spm_regs.def"

    puts("\n  // Values and bits.");
#define SPM_CONSTANT(name, value, meaning)                                                         \
    declare("logic [31:0]", "", #name);                                                            \
    printf("32'h%08x;\n", value);
#include "rtl/regs/spm_regs.def"

    puts("\n  // Indices of the event counters.");
#define SPM_COUNTER(constant, name, meaning)                                                       \
    declare("int unsigned", "Counter", #constant);                                                 \
    printf("%d;\n", SPM_COUNTER_##constant);
#include "rtl/regs/spm_regs.def"

    printf("  localparam int unsigned Counters = %d;\n\n"
           "  /* verilator lint_on UNUSEDPARAM */\n"
           "endpackage\n",
           SPM_COUNTERS);
}

static void print_registers(void)
{
    puts("| Offset | Name | Words | Access | Meaning |\n| --- | --- | --- | --- | --- |");
#define SPM_REGISTER(name, offset, words, access, meaning)                                         \
    printf("| `0x%03x` | `%s` | %d | %s | %s |\n", offset, #name, words, access, meaning);
#include "rtl/regs/spm_regs.def"
}

static void print_constants(void)
{
    puts("| Name | Value | Meaning |\n| --- | --- | --- |");
#define SPM_CONSTANT(name, value, meaning)                                                         \
    printf("| `%s` | `0x%x` | %s |\n", #name, value, meaning);
#include "rtl/regs/spm_regs.def"
}

static void print_counters(void)
{
    puts("| Offset | Name | Counts |\n| --- | --- | --- |");
#define SPM_COUNTER(constant, name, meaning)                                                       \
    printf("| `0x%03x` | `%s` | %s |\n", SPM_REG_COUNTER + 8 * SPM_COUNTER_##constant, #name,      \
           meaning);
#include "rtl/regs/spm_regs.def"
}

static void print_keys(void)
{
    puts("| Key | Under `cache` | Range | Meaning |\n| --- | --- | --- | --- |");
    for (const struct key *key = config_keys; key->name; key++) {
        printf("| `%s` | %s | ", key->name, value_text(key->unit, key->initial).text);
        if (key->unit != UNIT_ADDRESS && key->unit != UNIT_PREDICTOR) {
            printf("%s to %s ", value_text(key->unit, key->least).text,
                   value_text(key->unit, key->most).text);
        }
        printf("| %s |\n", key->meaning);
    }
}

static void print_page(void)
{
    static const struct {
        const char *marker;
        void (*print)(void);
    } tables[] = {
        {"<!-- table: registers -->\n", print_registers},
        {"<!-- table: constants -->\n", print_constants},
        {"<!-- table: counters -->\n", print_counters},
        {"<!-- table: keys -->\n", print_keys},
    };
    char *line = NULL;
    size_t capacity = 0;
    bool in_table = false;

    while (getline(&line, &capacity, stdin) > 0) {
        if (in_table && line[0] == '|') {
            continue;
        }
        in_table = false;
        fputs(line, stdout);
        for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
            if (strcmp(line, tables[index].marker) == 0) {
                tables[index].print();
                in_table = true;
            }
        }
    }
    free(line);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "package") == 0) {
        print_package();
    } else if (argc == 2 && strcmp(argv[1], "page") == 0) {
        print_page();
    } else {
        fputs("usage: generate package | generate page <PAGE\n", stderr);
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
