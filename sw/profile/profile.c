#include "sw/profile/profile.h"

#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"

enum {
    CODE_PAGE_BITS = 14,
    CODE_PAGES = 1 << (32 - CODE_PAGE_BITS),
    CODE_SLOTS = 1 << (CODE_PAGE_BITS - 1),

    REGISTER_SP = 2,
    REGISTER_A0 = 10
};

/* What is known of each instruction's address. */
struct code_page {
    struct costs costs[CODE_SLOTS];
    struct jump_memory {
        uint32_t target; /* of the latest call from here, plus one */
        uint32_t edge;
    } jumps[CODE_SLOTS];
    bool starts_function[CODE_SLOTS];
};

static inline size_t slot_of(uint32_t pc)
{
    return pc / 2 % CODE_SLOTS;
}

static inline struct code_page *page_of(struct profile *profile, uint32_t pc)
{
    struct code_page **page = &profile->code_pages[pc >> CODE_PAGE_BITS];

    if (__builtin_expect(!*page, 0)) {
        *page = allocated(calloc(1, sizeof **page));
    }
    return *page;
}

static uint32_t stack_pointer(const struct profile *profile)
{
    return spmkit_register(profile->simulation, REGISTER_SP);
}

static inline struct costs *owner_costs(struct profile *profile, uint32_t address)
{
    uint32_t owner = shadow_owner(&profile->owners.shadow, address);

    if (__builtin_expect(owner == 0, 0)) {
        owner = owners_claim_stack(&profile->owners, address, stack_pointer(profile));
    }
    return &profile->owners.costs[owner];
}

static void on_access(void *context, const spmkit_access *access)
{
    struct profile *profile = context;
    struct costs one = {{!access->write, access->write}, access->missed, access->stall_cycles};

    costs_add(&page_of(profile, access->pc)->costs[slot_of(access->pc)], &one);
    costs_add(owner_costs(profile, access->address), &one);
    costs_add(&profile->calls.task.spent.costs, &one);
}

__attribute__((noinline)) static void
count_hits_slowly(struct profile *profile, const spmkit_hit *hit, const spmkit_hit *end)
{
    for (; hit < end; hit++) {
        uint32_t pc = hit->pc_and_write;

        page_of(profile, pc)->costs[slot_of(pc)].accesses[pc % 2]++;
        owner_costs(profile, hit->address)->accesses[pc % 2]++;
        profile->calls.task.spent.costs.accesses[pc % 2]++;
    }
}

/* Batches are short between calls, so the usual one calls nothing and saves no registers. */
static void on_hits(void *context, const spmkit_hit *hit, size_t count)
{
    struct profile *profile = context;
    const spmkit_hit *end = hit + count;

    for (; hit < end; hit++) {
        uint32_t pc = hit->pc_and_write;
        struct code_page *page = profile->code_pages[pc >> CODE_PAGE_BITS];
        uint32_t owner = shadow_owner(&profile->owners.shadow, hit->address);

        if (__builtin_expect(!page || owner == 0, 0)) {
            count_hits_slowly(profile, hit, end);
            return;
        }
        page->costs[slot_of(pc)].accesses[pc % 2]++;
        profile->owners.costs[owner].accesses[pc % 2]++;
        profile->calls.task.spent.costs.accesses[pc % 2]++;
    }
}

__attribute__((noinline)) static void begin_request(struct profile *profile,
                                                    const struct allocator *allocator, uint32_t sp,
                                                    uint64_t cycle)
{
    struct owners *owners = &profile->owners;
    struct task *task = &profile->calls.task;
    uint32_t first = spmkit_register(profile->simulation, REGISTER_A0 + allocator->skipped);
    uint32_t second = spmkit_register(profile->simulation, REGISTER_A0 + allocator->skipped + 1);
    bool releases = allocator->role == ROLE_FREE || allocator->role == ROLE_REALLOC;
    uint32_t old = releases ? owners_hide(owners, first) : 0;

    if (allocator->role == ROLE_FREE) {
        if (old) {
            owners_release(owners, old, cycle);
        }
        return;
    }
    task->request = (struct request){
        .depth = task->depth,
        .chain = calls_chain(&profile->calls),
        .size_bytes = allocator->role == ROLE_MALLOC   ? first
                      : allocator->role == ROLE_CALLOC ? first * second
                                                       : second,
        .sp = sp,
        .resized = old,
    };
}

/* realloc counts as a release and a new allocation, unless it fails. */
__attribute__((noinline)) static void end_request(struct profile *profile, struct request *request,
                                                  uint64_t cycle)
{
    uint32_t address = spmkit_register(profile->simulation, REGISTER_A0);

    if (request->resized && address == 0 && request->size_bytes != 0) {
        owners_show(&profile->owners, request->resized);
    } else if (request->resized) {
        owners_release(&profile->owners, request->resized, cycle);
    }
    if (address != 0) {
        owners_allocate(&profile->owners, address, request, cycle);
    }
    request->depth = 0;
}

__attribute__((noinline)) static void note_main(struct profile *profile, uint32_t sp)
{
    profile->main_sp = sp;
    for (size_t index = 0; index < profile->image->globals.count; index++) {
        profile->used_at_start[index] =
            costs_references(&profile->owners.costs[FIRST_GLOBAL + index]) != 0;
    }
}

static inline void enter(struct profile *profile, const spmkit_jump *jump, bool tail)
{
    struct calls *calls = &profile->calls;
    struct jump_memory *memory = &page_of(profile, jump->pc)->jumps[slot_of(jump->pc)];
    uint32_t sp = jump->sp;

    if (memory->target != jump->target + 1) {
        *memory = (struct jump_memory){jump->target + 1, calls_edge(calls, jump)};
        if (profile->owners.stack_top == 0) {
            profile->owners.stack_top = sp;
        }
        if (jump->target == profile->main_address && profile->main_sp == 0) {
            note_main(profile, sp);
        }
    }
    calls_enter(calls, jump, memory->edge, tail);

    const struct allocator *allocator = profile->allocator_of[calls->task.function];

    if (allocator && calls->task.request.depth == 0 && jump->target == allocator->symbol->address) {
        begin_request(profile, allocator, sp, jump->cycle);
    }
}

static void on_call(void *context, const spmkit_jump *jump)
{
    enter(context, jump, false);
}

/* A jump to the start of its own function is a loop. */
static void on_tail_call(void *context, const spmkit_jump *jump)
{
    struct profile *profile = context;

    if (jump->target != profile->image->functions.items[profile->calls.task.function].address) {
        enter(profile, jump, true);
    }
}

static bool starts_function(void *context, uint32_t address)
{
    const struct profile *profile = context;
    const struct code_page *page = profile->code_pages[address >> CODE_PAGE_BITS];

    return page && page->starts_function[slot_of(address)];
}

static void on_return(void *context, const spmkit_jump *jump)
{
    struct profile *profile = context;
    struct task *task = &profile->calls.task;

    calls_return(&profile->calls, jump);
    if (task->request.depth > task->depth) {
        end_request(profile, &task->request, jump->cycle);
    }
}

static void on_trap(void *context, const spmkit_jump *jump)
{
    struct profile *profile = context;

    calls_trap(&profile->calls, jump);
}

static void on_trap_return(void *context, const spmkit_jump *jump)
{
    struct profile *profile = context;

    calls_trap_return(&profile->calls, jump);
}

struct profile *profile_create(const char *elf, const char *allocators, spmkit_error *error)
{
    struct profile *profile = allocated(calloc(1, sizeof *profile));
    struct image *image = profile->image = image_open(elf, error);

    profile->loop_observer = loop_observer_create();
    if (!image || !allocators_find(image, allocators, &profile->allocators, error)) {
        profile_destroy(profile);
        return NULL;
    }

    const struct symbol *main_symbol = image_symbol(image, "main");

    profile->main_address = main_symbol ? main_symbol->address : UINT32_MAX;
    profile->used_at_start = allocated(calloc(image->globals.count + 1, sizeof(bool)));
    profile->code_pages = allocated(calloc(CODE_PAGES, sizeof(struct code_page *)));
    profile->allocator_of = allocated(calloc(image->functions.count, sizeof(struct allocator *)));
    profile->function_costs = allocated(calloc(image->functions.count, sizeof(struct costs)));
    for (size_t index = 0; index + 1 < image->functions.count; index++) {
        uint32_t address = image->functions.items[index].address;

        page_of(profile, address)->starts_function[slot_of(address)] = true;
    }
    for (size_t index = 0; index < profile->allocators.count; index++) {
        const struct allocator *allocator = &profile->allocators.items[index];

        profile->allocator_of[image_function_at(image, allocator->symbol->address)] = allocator;
    }
    calls_init(&profile->calls, image, elf32_getehdr(image->elf)->e_entry);
    owners_init(&profile->owners, image);
    return profile;
}

void profile_destroy(struct profile *profile)
{
    for (size_t index = 0; profile->code_pages && index < CODE_PAGES; index++) {
        free(profile->code_pages[index]);
    }
    loop_observer_destroy(profile->loop_observer);
    calls_free(&profile->calls);
    owners_free(&profile->owners);
    image_close(profile->image);
    free(profile->allocators.items);
    free(profile->used_at_start);
    free(profile->code_pages);
    free(profile->allocator_of);
    free(profile->instructions);
    free(profile->function_costs);
    free(profile);
}

static void on_marked_access(void *context, const spmkit_access *access)
{
    struct profile *profile = context;

    on_access(context, access);
    loop_observe_access(profile->loop_observer, profile->simulation, access);
}

static void on_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    struct profile *profile = context;

    (void)pc;
    loop_observe_marker(profile->loop_observer, profile->simulation, cycle, marker);
}

static bool attach(void *context, spmkit *simulation, spmkit_error *error)
{
    struct profile *profile = context;
    bool is_marked = spmkit_symbol(simulation, "__spm_loops_are_marked", &(uint32_t){0});
    const spmkit_observers observers = {
        .on_access = is_marked ? on_marked_access : on_access,
        .on_hits = is_marked ? NULL : on_hits,
        .on_call = on_call,
        .on_return = on_return,
        .on_marker = is_marked ? on_marker : NULL,
        .on_tail_call = on_tail_call,
        .starts_function = starts_function,
        .on_trap = on_trap,
        .on_trap_return = on_trap_return,
        .context = profile,
    };

    profile->simulation = simulation;
    return spmkit_observe(simulation, &observers, error);
}

static void collect_page(struct profile *profile, const struct code_page *page, uint32_t first_pc)
{
    for (uint32_t slot = 0; slot < CODE_SLOTS; slot++) {
        const struct costs *costs = &page->costs[slot];
        uint32_t pc = first_pc + 2 * slot;

        if (costs_references(costs) != 0) {
            *APPEND(profile->instructions, profile->instruction_count) =
                (struct instruction_costs){pc, *costs};
            costs_add(&profile->function_costs[image_function_at(profile->image, pc)], costs);
            costs_add(&profile->total, costs);
        }
    }
}

void profile_run(struct profile *profile, struct trial *trial)
{
    trial->prepare = attach;
    trial->context = profile;
    trial_run(trial);
    profile->simulation = NULL;
    profile->loops = loop_observer_finish(profile->loop_observer, trial->statistics.whole.cycles);
    calls_finish(&profile->calls, trial->statistics.whole.cycles);
    owners_finish(&profile->owners, trial->statistics.whole.cycles);
    for (uint32_t index = 0; index < CODE_PAGES; index++) {
        if (profile->code_pages[index]) {
            collect_page(profile, profile->code_pages[index], index << CODE_PAGE_BITS);
        }
    }
}
