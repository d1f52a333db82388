#include <inttypes.h>

#include "sw/profile/report.h"

static void write_object(void *file, const struct heap_object *object, const struct costs *costs,
                         const struct chain *chain, uint64_t end_cycle)
{
    fprintf(file, "0x%08x,%u,%" PRIu64 ",%" PRIu64, object->address, object->size_bytes,
            object->birth_cycle, end_cycle - object->birth_cycle);
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",0x%08x,", costs->accesses[0],
            costs->accesses[1], costs->misses, costs->stall_cycles, object->sp);
    for (size_t depth = 0; depth < CHAIN_DEPTH && chain->pcs[depth]; depth++) {
        fprintf(file, "%s0x%08x", depth ? " " : "", chain->pcs[depth]);
    }
    fputc('\n', file);
}

void profile_list_objects(struct profile *profile, FILE *file)
{
    fputs("address,size_bytes,birth_cycle,lifetime_cycles,loads,stores,misses,stall_cycles,"
          "stack_pointer,call_chain\n",
          file);
    profile->owners.on_object = write_object;
    profile->owners.listener = file;
}
