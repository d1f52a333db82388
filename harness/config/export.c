/* A configuration in the forms that other projects take it in. */
#include <string.h>
#include <strings.h>

#include "harness/config/boot.h"
#include "harness/config/keys.h"
#include "harness/config/parameters.h"
#include "harness/error.h"

static void write_ini(const spmkit_config *config, FILE *file)
{
    fputs("# A spmkit configuration with every key.\n", file);
    for (const struct key *key = config_keys; key->name; key++) {
        fprintf(file, "\n# %s\n%s = %s\n", key->meaning, key->name,
                value_text(key->unit, key_read(key, config)).text);
    }
}

static void write_c(const spmkit_config *config, FILE *file)
{
    struct boot_write writes[BOOT_MAX_WRITES];
    size_t count = boot_writes(config, writes);

    fprintf(file,
            "/* Sets up the scratchpad subsystem. Written by `spmkit export`. */\n"
            "#include <stdint.h>\n\n"
            "void spm_boot(void);\n\n"
            "/* Runs before main. Call it from start-up code that runs no constructors. */\n"
            "__attribute__((constructor(101))) void spm_boot(void)\n{\n"
            "    volatile uint32_t *const registers = (volatile uint32_t *)0x%08xu;\n\n",
            config->map_registers);
    for (size_t index = 0; index < count; index++) {
        if (!boot_write_gives_memory(writes[index].name)) {
            fprintf(file, "    registers[0x%03x / 4] = %uu; /* %s */\n", writes[index].offset,
                    writes[index].value, writes[index].name);
        }
    }

    /* Only the board's owner knows which memory is free. */
    if (config_lends_memory(config)) {
        fprintf(file,
                "\n    /* To switch the history log on, define this as the address of %u bytes of "
                "RAM,\n"
                "     * aligned to that size, that nothing else uses. */\n"
                "#ifdef SPM_HISTORY_ADDRESS\n"
                "    registers[0x%03x / 4] = SPM_HISTORY_ADDRESS;\n"
                "    registers[0x%03x / 4] = %uu; /* HISTORY_BYTES */\n"
                "#endif\n",
                config->history_size, SPM_REG_HISTORY_ADDRESS, SPM_REG_HISTORY_BYTES,
                config->history_size);
    }
    fputs("}\n", file);
}

static void write_systemverilog(const spmkit_config *config, FILE *file)
{
    struct rtl_parameter parameters[RTL_MAX_PARAMETERS];
    size_t count = rtl_parameters(config, parameters);

    fputs("// The parameters of spm_subsystem. Written by `spmkit export`.\n"
          "package spm_config_pkg;\n",
          file);
    for (size_t index = 0; index < count; index++) {
        fprintf(file,
                parameters[index].is_address ? "  localparam logic [31:0] %s = 32'h%08x;\n"
                                             : "  localparam int unsigned %s = %u;\n",
                parameters[index].name, parameters[index].value);
    }
    fputs("endpackage\n\n"
          "// Instantiate as: spm_subsystem #(`SPM_PARAMETERS) u_spm (...);\n"
          "`define SPM_PARAMETERS",
          file);
    for (size_t index = 0; index < count; index++) {
        fprintf(file, "%s \\\n  .%s(spm_config_pkg::%s)", index ? "," : "", parameters[index].name,
                parameters[index].name);
    }
    fputc('\n', file);
}

bool spmkit_config_export(const spmkit_config *config, const char *format, FILE *file,
                          spmkit_error *error)
{
    if (!spmkit_config_check(config, error)) {
        return false;
    }
    if (strcasecmp(format, "ini") == 0) {
        write_ini(config, file);
        return true;
    }
    if (config->spm_ideal) {
        return fail(error, "spm.ideal has no hardware to export; choose another preset");
    }
    if (spmkit_config_model_only(config)) {
        return fail(error,
                    "the predictor '%s' is model-only and has no hardware to export; set "
                    "prefetch.model=none",
                    spmkit_config_model_only(config));
    }
    if (strcasecmp(format, "c") == 0) {
        write_c(config, file);
    } else if (strcasecmp(format, "sv") == 0) {
        write_systemverilog(config, file);
    } else {
        return fail(error, "unknown format '%s'; choose ini, c or sv", format);
    }
    return true;
}
