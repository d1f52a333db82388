#include "sw/optimize/heap/layer.h"

#include <string.h>

#include "firmware/include/spm_hot.h"

enum {
    SEGMENT_ALIGNMENT = 64,
    SPARE_WORDS = 64
};

static void begin_function(struct text *file, const char *binding, const char *prefix,
                           const char *name)
{
    text_add(file,
             "\n    .section .text.%s%s, \"ax\"\n"
             "    .balign 4\n"
             "    %s %s%s\n"
             "    .type %s%s, @function\n"
             "%s%s:\n",
             prefix, name, binding, prefix, name, prefix, name, prefix, name);
}

static void end_function(struct text *file, const char *prefix, const char *name)
{
    text_add(file, "    .size %s%s, . - %s%s\n", prefix, name, prefix, name);
}

/* Each leaves ra and sp as its caller did, for the predictor to read. With no role, it is
 * malloc_usable_size. Only hot.c may call an allocator that might call malloc in its turn. */
static void add_entry(struct text *file, struct candidate *candidate, const char *name,
                      enum role role, bool is_self_contained)
{
    static const char *const sizes[ROLES] = {[ROLE_MALLOC] = "mv t2, a0",
                                             [ROLE_CALLOC] = "product t2, a0, a1",
                                             [ROLE_REALLOC] = "mv t2, a1",
                                             [ROLE_MEMALIGN] = "mv t2, a1"};
    bool has_bypass = role == ROLE_MALLOC || (role == ROLE_CALLOC && is_self_contained);

    strings_add(&candidate->link_options, "-Wl,--wrap=%s", name);
    begin_function(file, ".globl", "__wrap_", name);
    if (sizes[role]) {
        text_add(file, "    %s\n    call t0, " RULES_CODE_SYMBOL "\n%s    mv %s, t3\n", sizes[role],
                 has_bypass ? "    beqz t3, 1f\n" : "", role == ROLE_MALLOC ? "a1" : "a2");
    }
    if (role == ROLE_MEMALIGN) {
        text_add(file, "    la a3, __real_%s\n", name);
    }
    text_add(file, "    tail spm_hot_%s\n", role == ROLE_NONE ? "usable_size" : role_name(role));
    if (has_bypass) {
        text_add(file, "1:  tail __real_%s\n", name);
    }
    end_function(file, "__wrap_", name);
}

static void add_entries(struct text *file, struct candidate *candidate, const struct layer *layer)
{
    const struct family *family = layer->family;

    text_add(
        file,
        "\n/* The size is only a hint, so a core with no multiplier makes do with one factor. */\n"
        ".macro product result, count, each\n"
        "#ifdef __riscv_mul\n"
        "    mul \\result, \\count, \\each\n"
        "#else\n"
        "    mv \\result, \\each\n"
        "#endif\n"
        ".endm\n");
    for (size_t index = 0; index < family->members.count; index++) {
        add_entry(file, candidate, family->members.items[index].name,
                  family->members.items[index].role, !layer->is_foreign);
    }
    if (family->has_usable_size) {
        add_entry(file, candidate, "malloc_usable_size", ROLE_NONE, false);
    }
}

static void add_memory(struct text *file, const char *section, const char *name, uint32_t bytes)
{
    text_add(file,
             "\n    .section %s.%s, \"aw\", @nobits\n"
             "    .balign %d\n"
             "    .type %s, @object\n"
             "%s:\n"
             "    .fill %u\n"
             "    .size %s, %u\n",
             section, name, SEGMENT_ALIGNMENT, name, name, bytes, name, bytes);
}

static void add_setup(struct text *file, const struct layer *layer)
{
    static const enum role order[] = {ROLE_MALLOC, ROLE_FREE, ROLE_CALLOC, ROLE_REALLOC};
    const struct family *family = layer->family;
    const char *spill = layer->spills_cold ? "spm_hot_rest_memory" : "spm_hot_spill_memory";

    add_memory(file, layer->is_direct && layer->segment_bytes ? ".spm_direct" : ".bss",
               "spm_hot_memory", layer->segment_bytes);
    add_memory(file, ".bss", "spm_hot_tags",
               layer->segment_bytes / SPM_HOT_GRANULE_BYTES + SPM_HOT_EXTRA_TAGS);
    add_memory(file, ".bss", spill, layer->spill_bytes);
    add_memory(file, ".bss", "spm_hot_spill_tags",
               layer->spill_bytes / SPM_HOT_GRANULE_BYTES + SPM_HOT_EXTRA_TAGS);
    text_add(file,
             "\n    .section .rodata.spm_hot_setup, \"a\"\n"
             "    .balign 4\n"
             "    .globl spm_hot_setup\n"
             "spm_hot_setup:\n"
             "    .word spm_hot_memory, %u, spm_hot_tags\n"
             "    .word %s, %u, spm_hot_spill_tags\n"
             "    .word %u\n",
             layer->segment_bytes, spill, layer->spill_bytes, family->alignment);
    for (size_t index = 0; index < sizeof order / sizeof *order; index++) {
        const char *name = family->names[order[index]];

        text_add(file, "    .word %s%s\n", name ? "__real_" : "0", name ? name : "");
    }
    text_add(file, "    .word %s\n", family->has_usable_size ? "__real_malloc_usable_size" : "0");
}

static void add_predictor(struct text *file, const struct layer *layer)
{
    size_t words = layer->code_words + layer->code_words / 2 + SPARE_WORDS;

    words = words < RULES_MOST_WORDS ? words : RULES_MOST_WORDS;
    text_add(file,
             "\n/* This decides by size alone. `spmkit cc` and `spmkit bind` put the code for the\n"
             " * rules below in its place. */");
    begin_function(file, ".globl", "", RULES_CODE_SYMBOL);
    for (size_t index = 0; index < layer->fallback->count; index++) {
        text_add(file, "    .word 0x%08x\n", layer->fallback->words[index]);
    }
    text_add(file, "    .zero %zu\n",
             4 * (words > layer->fallback->count ? words - layer->fallback->count : 1));
    end_function(file, "", RULES_CODE_SYMBOL);
    text_add(file, "\n    .section " RULES_SECTION ", \"\"\n");
    for (const char *line = layer->rules; *line; line += strcspn(line, "\n") + 1) {
        text_add(file, "    .ascii \"%.*s\\n\"\n", (int)strcspn(line, "\n"), line);
    }
}

/* Another allocator may be safe among tasks, so the hot heap must be too. */
static void add_default_lock(struct text *file)
{
    add_memory(file, ".bss", "spm_hot_interrupts", 4);
    text_add(file, "\n/* Unless the program has its own, the lock masks interrupts. */");
    begin_function(file, ".weak", "", "spm_heap_lock");
    text_add(file, "    .insn i 0x73, 7, a0, x8, 0x300 /* csrrci a0, mstatus, 8 */\n"
                   "    sw a0, spm_hot_interrupts, a1\n"
                   "    ret\n");
    end_function(file, "", "spm_heap_lock");
    begin_function(file, ".weak", "", "spm_heap_unlock");
    text_add(file, "    lw a0, spm_hot_interrupts\n"
                   "    andi a0, a0, 8\n"
                   "    .insn i 0x73, 2, x0, a0, 0x300 /* csrs mstatus, a0 */\n"
                   "    ret\n");
    end_function(file, "", "spm_heap_unlock");
}

static void add_main(struct text *file, struct candidate *candidate)
{
    add_memory(file, ".bss", RULES_MAIN_SP_SYMBOL, 4);
    begin_function(file, ".globl", "", "spm_hot_main");
    text_add(file, "    sw sp, " RULES_MAIN_SP_SYMBOL ", t1\n    tail main\n");
    end_function(file, "", "spm_hot_main");
    text_add(&candidate->startup, "extern int spm_hot_main(int, char **, char **);\n"
                                  "extern int (*spm_main)(int, char **, char **);\n"
                                  "spm_main = spm_hot_main;\n");
}

void layer_add(const struct layer *layer, struct candidate *candidate)
{
    struct text *file = candidate_file(candidate, "spm_hot_layer.S");

    text_add(file, "/* The hot heap's entries, memory and predictor for this program. */\n");
    add_entries(file, candidate, layer);
    add_setup(file, layer);
    add_predictor(file, layer);
    if (layer->is_foreign) {
        add_default_lock(file);
    }
    if (layer->notes_main_sp) {
        add_main(file, candidate);
    }
    text_add(&candidate->startup, "extern void spm_hot_start(void);\nspm_hot_start();\n");
    strings_add(&candidate->runtime, "lib/hot.c");
    strings_add(&candidate->runtime, "lib/segment.c");
}
