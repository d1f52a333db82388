#include "harness/config/parameters.h"

#include <assert.h>
#include <string.h>

size_t rtl_parameters(const struct spmkit_config *config,
                      struct rtl_parameter parameters[RTL_MAX_PARAMETERS])
{
    const struct rtl_parameter list[] = {
        {"SizeBytes", config->spm_size, false},
        {"BlockBytes", config->spm_block, false},
        {"Ways", config->spm_ways, false},
        {"Reads", config->dma_reads, false},
        {"Writes", config->dma_writes, false},
        {"CopyQueue", config->dma_queue, false},
        {"BeatBytes", config->axi_width, false},
        {"MaxBurstBeats", config->axi_burst, false},
        {"MarkovRows", config->markov_rows, false},
        {"Predictors", config_predictors(config), false},
        {"DtlbEntries", config->dtlb_entries, false},
        {"SubPages", config->memo_sub_pages, false},
        {"StampBits", config->memo_counter_bits, false},
        {"DirectBase", config->map_direct, true},
        {"RegisterBase", config->map_registers, true},
        {"CacheableFirst", config->map_cacheable_first, true},
        {"CacheableLast", config->map_cacheable_last, true},
    };
    static_assert(sizeof list / sizeof *list <= RTL_MAX_PARAMETERS, "raise RTL_MAX_PARAMETERS");

    memcpy(parameters, list, sizeof list);
    return sizeof list / sizeof *list;
}
