#include "sw/optimize/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sw/simulate/config.h"

enum {
    BUFFER_ALIGNMENT = 32
};

void plan_add(struct plan *plan, const struct candidate *candidate)
{
    plan->candidates = array_grow(plan->candidates, plan->count, sizeof(const struct candidate *));
    plan->candidates[plan->count++] = candidate;
}

struct plan plan_copy(const struct plan *plan)
{
    struct plan copy = {0};

    FOR_EACH_CANDIDATE (candidate, plan) {
        plan_add(&copy, candidate);
    }
    return copy;
}

void plan_free(struct plan *plan)
{
    free(plan->candidates);
    *plan = (struct plan){0};
}

void plan_remove(struct plan *plan, const struct candidate *candidate)
{
    size_t kept = 0;

    for (size_t index = 0; index < plan->count; index++) {
        if (plan->candidates[index] != candidate) {
            plan->candidates[kept++] = plan->candidates[index];
        }
    }
    plan->count = kept;
}

bool plan_has(const struct plan *plan, const struct candidate *candidate)
{
    FOR_EACH_CANDIDATE (member, plan) {
        if (member == candidate) {
            return true;
        }
    }
    return false;
}

uint32_t plan_kept_bytes(const struct plan *plan)
{
    uint32_t bytes = 0;

    FOR_EACH_CANDIDATE (candidate, plan) {
        bytes += candidate->direct_bytes;
    }
    return (bytes + BUFFER_ALIGNMENT - 1) / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;
}

static uint32_t buffer_bytes(const struct plan *plan)
{
    uint32_t bytes = 0;

    FOR_EACH_CANDIDATE (candidate, plan) {
        bytes = candidate->buffer_bytes > bytes ? candidate->buffer_bytes : bytes;
    }
    return bytes;
}

uint32_t plan_direct_bytes(const struct plan *plan)
{
    return plan_kept_bytes(plan) + buffer_bytes(plan);
}

bool candidates_are_alternatives(const struct candidate *left, const struct candidate *right)
{
    return left == right ||
           (left->group && left->group == right->group && strcmp(left->pass, right->pass) == 0);
}

uint32_t candidate_direct_need(const struct candidate *candidate)
{
    return candidate->direct_bytes + candidate->buffer_bytes;
}

bool candidates_exclude_each_other(const struct candidate *left, const struct candidate *right)
{
    return candidates_are_alternatives(left, right) || edits_conflict(&left->edits, &right->edits);
}

static bool starts_as_zeros(const char *section)
{
    return strncmp(section, ".bss", strlen(".bss")) == 0 ||
           strncmp(section, ".sbss", strlen(".sbss")) == 0;
}

bool candidate_moves_values(const struct candidate *candidate)
{
    for (size_t index = 0; index < candidate->direct_sections.count; index++) {
        if (!starts_as_zeros(candidate->direct_sections.items[index])) {
            return true;
        }
    }
    return false;
}

struct text *candidate_file(struct candidate *candidate, const char *name)
{
    struct generated_file *file = APPEND(candidate->files, candidate->file_count);

    file->name = string_format("%s", name);
    return &file->text;
}

bool generated_file_is_source(const struct generated_file *file)
{
    const char *suffix = strrchr(file->name, '.');

    return suffix && (strcmp(suffix, ".c") == 0 || strcmp(suffix, ".S") == 0);
}

void candidate_clear(struct candidate *candidate)
{
    for (size_t index = 0; index < candidate->file_count; index++) {
        free(candidate->files[index].name);
        text_free(&candidate->files[index].text);
    }
    if (candidate->understudy) {
        candidate_clear(candidate->understudy);
    }
    free(candidate->understudy);
    free(candidate->files);
    edits_free(&candidate->edits);
    strings_free(&candidate->link_options);
    strings_free(&candidate->runtime);
    strings_free(&candidate->direct_sections);
    text_free(&candidate->startup);
    free(candidate->context);
    free(candidate->description);
    *candidate = (struct candidate){0};
}

static void merge_files(struct candidate *merged, const struct candidate *candidate)
{
    for (size_t index = 0; index < candidate->file_count; index++) {
        const struct generated_file *file = &candidate->files[index];
        bool is_new = true;

        for (size_t known = 0; known < merged->file_count; known++) {
            is_new &= strcmp(merged->files[known].name, file->name) != 0;
        }
        if (is_new) {
            text_add(candidate_file(merged, file->name), "%s", text_string(&file->text));
        }
    }
}

static void add_sections(struct text *script, const struct strings *sections, bool zeros)
{
    for (size_t index = 0; index < sections->count; index++) {
        if (starts_as_zeros(sections->items[index]) == zeros) {
            text_add(script, "        *(%s)\n", sections->items[index]);
        }
    }
}

/* No section here is loaded, so the fragment needs to know nothing of the program's own script. */
static void write_script(struct text *script, const struct candidate *merged,
                         const struct subject *subject)
{
    uint64_t base = config_value(subject->config, "map.direct");

    text_add(script,
             "/* Give this to the linker with -T, before the program's own script. */\n"
             "__spm_registers = 0x%" PRIx64 ";\n",
             config_value(subject->config, "map.registers"));
    if (!merged->direct_bytes) {
        return;
    }
    text_add(script,
             "\nSECTIONS\n{\n"
             "    .spm_direct 0x%" PRIx64 " (NOLOAD) : {\n"
             "        __spm_direct_start = .;\n"
             "        *(SORT_BY_ALIGNMENT(.spm_direct.*))\n"
             "        __spm_direct_zeros = .;\n",
             base);
    add_sections(script, &merged->direct_sections, true);
    text_add(script, "        __spm_direct_values = .;\n    }\n");
    if (candidate_moves_values(merged)) {
        text_add(script, "    " PLAN_DATA_SECTION " (COPY) : {\n");
        add_sections(script, &merged->direct_sections, false);
        text_add(script, "    }\n"
                         "    __spm_direct_values = ADDR(" PLAN_DATA_SECTION ");\n"
                         "    . = __spm_direct_values + SIZEOF(" PLAN_DATA_SECTION ");\n");
    }
    text_add(script,
             "    __spm_direct_end = .;\n"
             "    ASSERT(. - __spm_direct_start <= %" PRIu32
             ", \"the data does not fit the direct ways\")\n"
             "    . = 0;\n}\n",
             subject->most_direct_bytes);
}

static void write_setup(struct text *setup, const struct candidate *merged, uint32_t image_bytes)
{
    text_add(setup, "/* Sets the scratchpad up for this program. */\n"
                    "#include \"spm.h\"\n"
                    "#include \"spm_fit.h\"\n\n");
    if (merged->direct_bytes) {
        text_add(setup, "extern char __spm_direct_start[], __spm_direct_zeros[];\n"
                        "extern char __spm_direct_values[], __spm_direct_end[];\n\n");
    }
    if (image_bytes) {
        text_add(setup, "const volatile char " PLAN_IMAGE_SYMBOL "[%" PRIu32 "] = {1};\n\n",
                 image_bytes);
    }
    text_add(setup, "__attribute__((constructor(101))) void spm_fit_start(void)\n{\n"
                    "    static bool started;\n\n"
                    "    if (started) {\n        return;\n    }\n"
                    "    started = true;\n");
    if (merged->direct_bytes) {
        text_add(setup,
                 "    spm_fit_divide(__spm_direct_end - __spm_direct_start, %" PRIu32 ");\n"
                 "    __builtin_memset(__spm_direct_zeros, 0, "
                 "__spm_direct_values - __spm_direct_zeros);\n",
                 merged->buffer_bytes);
    } else if (merged->buffer_bytes) {
        text_add(setup, "    spm_fit_divide(0, %" PRIu32 ");\n", merged->buffer_bytes);
    }
    if (image_bytes) {
        text_add(setup, "    __builtin_memcpy(__spm_direct_values, (const char *)" PLAN_IMAGE_SYMBOL
                        ", __spm_direct_end - __spm_direct_values);\n");
    }
    text_add(setup, "%s}\n", text_string(&merged->startup));
}

static void add_startup(struct text *startup, const char *statements)
{
    text_add(startup, "    {\n");
    while (*statements) {
        statements += strspn(statements, " \n");
        int length = (int)strcspn(statements, "\n");

        if (length) {
            text_add(startup, "        %.*s\n", length, statements);
        }
        statements += length;
    }
    text_add(startup, "    }\n");
}

struct candidate plan_merge(const struct plan *plan, const struct subject *subject,
                            uint32_t image_bytes)
{
    struct candidate merged = {.direct_bytes = plan_kept_bytes(plan),
                               .buffer_bytes = buffer_bytes(plan)};

    if (subject->heap_start) {
        text_add(&merged.startup,
                 "    void spm_heap_match(uintptr_t);\n    spm_heap_match(0x%" PRIx32 ");\n",
                 subject->heap_start);
    }
    FOR_EACH_CANDIDATE (candidate, plan) {
        edits_add_all(&merged.edits, &candidate->edits);
        strings_add_all(&merged.link_options, &candidate->link_options);
        strings_add_all(&merged.runtime, &candidate->runtime);
        strings_add_all(&merged.direct_sections, &candidate->direct_sections);
        merge_files(&merged, candidate);
        if (candidate->startup.length) {
            add_startup(&merged.startup, candidate->startup.bytes);
        }
    }
    if (merged.direct_bytes || merged.buffer_bytes) {
        strings_add(&merged.runtime, "lib/fit.c");
        strings_add(&merged.runtime, "lib/dma.c");
    }
    write_script(candidate_file(&merged, PLAN_SCRIPT), &merged, subject);
    write_setup(candidate_file(&merged, "spm_fit_start.c"), &merged, image_bytes);
    return merged;
}
