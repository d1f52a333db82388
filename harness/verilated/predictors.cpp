#include "harness/verilated/predictors.h"

#include <verilated.h>
#include <verilated_syms.h>

#include <cstring>

namespace
{

// A variable of a block that may not be built in, and then reads as zeros.
class Variable
{
  public:
    Variable(VerilatedContext &context, const std::string &scope_name, const char *name)
    {
        const VerilatedScope *scope = context.scopeFind(scope_name.c_str());

        variable_ = scope != nullptr ? scope->varFind(name) : nullptr;
    }

    // Bits of the variable, or of an element if it is an array.
    uint32_t bits(unsigned low, unsigned width, size_t element = 0) const
    {
        uint32_t value = 0;

        for (unsigned bit = low; variable_ != nullptr && bit < low + width; bit++) {
            const uint8_t *bytes = static_cast<const uint8_t *>(variable_->datap());

            value |= (bytes[element * variable_->entSize() + bit / 8] >> bit % 8 & 1U)
                     << (bit - low);
        }
        return value;
    }

  private:
    const VerilatedVar *variable_;
};

// A row of spm_markov_table is {tag, total, edges}, and an edge {distance, weight}.
void read_row(const Variable &rows, const spmkit_config &config, uint32_t address,
              spmkit_predictors *state)
{
    constexpr unsigned weight_bits = 6, distance_bits = 16, total_bits = 8, tag_bits = 12;
    constexpr unsigned edge_bits = weight_bits + distance_bits;
    constexpr unsigned total_low = SPMKIT_MARKOV_EDGES * edge_bits;
    const uint32_t block = address / config.spm_block;
    const uint32_t row = block % config.markov_rows;

    if (rows.bits(total_low + total_bits, tag_bits, row) !=
        block / config.markov_rows % (1U << tag_bits)) {
        return;
    }
    state->markov_total = rows.bits(total_low, total_bits, row);
    for (unsigned rank = 0; rank < SPMKIT_MARKOV_EDGES; rank++) {
        const auto distance =
            static_cast<int16_t>(rows.bits(rank * edge_bits + weight_bits, distance_bits, row));

        state->markov_edges[rank].weight = rows.bits(rank * edge_bits, weight_bits, row);
        state->markov_edges[rank].address = (block + distance) * config.spm_block;
    }
}

} // namespace

void read_predictors(VerilatedContext &context, const std::string &instance,
                     const spmkit_config &config, uint32_t address, spmkit_predictors *state)
{
    constexpr unsigned debt_bits = 9, zones = 64;
    const auto variable = [&](const std::string &path, const char *name) {
        return Variable(context, instance + ".u_prefetcher" + path, name);
    };
    const auto debt = [&](const std::string &throttle) {
        return variable(".u_predictors." + throttle, "debt_q").bits(0, debt_bits);
    };
    const Variable zone_debts = variable(".u_predictors.gen_region.u_region", "debts");

    state->enabled = variable("", "enabled_q").bits(0, 32);
    state->queued_requests = variable(".u_queue", "count_q").bits(0, 5);
    for (unsigned zone = 0; zone < zones; zone++) {
        state->throttled_zones += zone_debts.bits(0, debt_bits, zone) >= SPMKIT_THROTTLING_DEBT;
    }
    state->delta_debt = debt("gen_delta.u_delta.u_throttle");
    state->gather_debt = debt("gen_gather.u_gather.u_index_throttle");
    state->pointer_debt = debt("gen_gather.u_gather.u_pointer_throttle");
    state->history_debt = debt("gen_history.u_history.u_throttle");
    state->markov_scheme = variable(".gen_markov.u_markov", "scheme_q").bits(0, 3);
    if (config.markov_rows != 0) {
        read_row(variable(".gen_markov.u_markov.u_table.u_rows", "words"), config, address, state);
    }
}
