// The pins of one Verilated geometry, for C. With PUPPET, the test drives the outputs as well.
// With COVERED, each device leaves Verilator's coverage counts in the folder $COVERAGE.
#include <Vtop.h>
#include <Vtop___024root.h>
#include <verilated.h>
#include <verilated_cov.h>

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "harness/verilated/messages.h"

extern "C" {
#include "tests/rtl/bench/device.h"
}

// The whole state is compared in one of this many quiet cycles.
#ifndef QUIET_PERIOD
#define QUIET_PERIOD 1
#endif

static uint64_t collisions;

// Every variable of the design that outlives an evaluation, so every flip-flop and RAM word.
class State
{
  public:
    explicit State(const Vtop___024root &root)
    {
#define VARIABLE(name) add(#name, &root.name, sizeof root.name);
#include "variables.def"
    }

    void save()
    {
        for (Stretch &stretch : stretches_) {
            std::memcpy(stretch.saved.data(), stretch.first, stretch.saved.size());
        }
    }

    // The names of those that differ from when they were saved.
    std::string changes() const
    {
        std::string names;

        for (const Stretch &stretch : stretches_) {
            if (std::memcmp(stretch.saved.data(), stretch.first, stretch.saved.size()) != 0) {
                for (const Variable &variable : stretch.variables) {
                    if (std::memcmp(&stretch.saved[variable.offset],
                                    stretch.first + variable.offset, variable.bytes) != 0) {
                        names += std::string(" ") + variable.name;
                    }
                }
            }
        }
        return names;
    }

  private:
    struct Variable {
        const char *name;
        size_t offset, bytes;
    };

    // Neighbours are copied and compared at once.
    struct Stretch {
        const char *first;
        std::vector<char> saved;
        std::vector<Variable> variables;
    };

    void add(const char *name, const void *variable, size_t bytes)
    {
        const char *first = static_cast<const char *>(variable);

        if (stretches_.empty() ||
            stretches_.back().first + stretches_.back().saved.size() != first) {
            stretches_.push_back({first, {}, {}});
        }
        Stretch &stretch = stretches_.back();
        stretch.variables.push_back({name, stretch.saved.size(), bytes});
        stretch.saved.resize(stretch.saved.size() + bytes);
    }

    std::vector<Stretch> stretches_;
};

struct Context : VerilatedContext {
    explicit Context(uint32_t seed)
    {
        threads(1);
        fatalOnError(false);
#ifndef COVERED // where random bits would reach points before the first reset
        randReset(2);
#endif
        randSeed(static_cast<int>(seed % INT32_MAX + 1));
    }
};

#define DRIVE(name) std::memcpy(&top.name, &pins.name, sizeof top.name);
#define SAMPLE(name) std::memcpy(&pins.name, &top.name, sizeof top.name);
#define COMPARE(name)                                                                              \
    if (std::memcmp(&pins.name, &top.name, sizeof top.name) != 0) {                                \
        return #name " follows an input in the same cycle";                                        \
    }

struct device {
    Context context;
    Vtop top{&context, "TOP"};
    State state{*top.rootp};
    std::string message;
    uint64_t quiet_steps = 0;

    explicit device(uint32_t seed) : context(seed)
    {
    }

#ifdef COVERED
    ~device()
    {
        std::string path = std::string(std::getenv("COVERAGE")) + "/XXXXXX";

        close(mkstemp(path.data()));
        context.coveragep()->write(path.c_str());
    }
#endif

    const char *step(struct pins &pins)
    {
        const bool rests = is_at_rest(&pins) && quiet_steps++ % QUIET_PERIOD == 0;

        INPUT_PINS(DRIVE, DRIVE)
#ifdef PUPPET
        OUTPUT_PINS(DRIVE, DRIVE)
#endif
        top.clk_i = 0;
        top.eval();
        if (pins.rst_ni) {
            OUTPUT_PINS(COMPARE, COMPARE)
        }
        if (rests) {
            state.save();
        }

        top.clk_i = 1;
        top.eval();
        OUTPUT_PINS(SAMPLE, SAMPLE)
        if (context.gotError()) {
            return take_message();
        }
        if (rests && !(message = state.changes()).empty()) {
            return message.insert(0, "changed while quiet:").c_str();
        }
        return nullptr;
    }
};

extern "C" int ram_collision()
{
    collisions++;
    return static_cast<int>(VL_RANDOM_I());
}

extern "C" __attribute__((visibility("default"))) const device_ops bench_device = {
    [](uint32_t seed) { return new device(seed); },
    [](device *device) { delete device; },
    [](device *device, pins *pins) { return device->step(*pins); },
    [] { return collisions; },
};
