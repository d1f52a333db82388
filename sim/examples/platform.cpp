// A virtual platform: the core and the subsystem share a memory with a camera.
//
//   core ──▶ subsystem ──▶ memory ◀── camera
//
// platform [--camera] [--resolution fs|ps|ns|us] [--config PRESET|FILE]... PROG.elf [ARGS]
#include <spmkit_tlm_core.h>

#include <array>
#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>

using namespace sc_core;

static uint64_t key(const spmkit_config *config, const char *name)
{
    spmkit_error error;
    uint64_t value = 0;

    spmkit_config_get(config, name, &value, &error);
    return value;
}

// All of the address space, as zeros. A burst waits while the other initiator's data is moving.
class Memory : public sc_module
{
  public:
    tlm_utils::simple_target_socket_tagged<Memory> ports[2];

    Memory(const sc_module_name &name, const spmkit_config *config, const sc_time &period)
        : sc_module(name), period_(period), latency_cycles_(key(config, "memory.latency")),
          width_bytes_(key(config, "memory.width"))
    {
        for (int port = 0; port < 2; port++) {
            ports[port].register_b_transport(this, &Memory::b_transport, port);
            ports[port].register_transport_dbg(this, &Memory::transport_dbg, port);
        }
    }

  private:
    static constexpr unsigned page_bytes = 4096;

    unsigned transport_dbg(int, tlm::tlm_generic_payload &payload)
    {
        const uint8_t *enables = payload.get_byte_enable_ptr();
        uint8_t *page = nullptr;

        for (unsigned i = 0; i < payload.get_data_length(); i++) {
            const uint64_t address = payload.get_address() + i;

            if (page == nullptr || address % page_bytes == 0) {
                page = pages_[address / page_bytes].data();
            }
            if (payload.is_read()) {
                payload.get_data_ptr()[i] = page[address % page_bytes];
            } else if (enables == nullptr || enables[i % payload.get_byte_enable_length()]) {
                page[address % page_bytes] = payload.get_data_ptr()[i];
            }
        }
        return payload.get_data_length();
    }

    void b_transport(int port, tlm::tlm_generic_payload &payload, sc_time &delay)
    {
        const sc_time start = std::max(sc_time_stamp() + delay, busy_until_[1 - port]);

        busy_until_[port] = std::max(start, busy_until_[port]) +
                            period_ * (payload.get_data_length() / width_bytes_);
        delay = start - sc_time_stamp() + period_ * latency_cycles_;
        transport_dbg(port, payload);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    const sc_time period_;
    const uint64_t latency_cycles_;
    const uint64_t width_bytes_;
    sc_time busy_until_[2];
    std::unordered_map<uint64_t, std::array<uint8_t, page_bytes>> pages_;
};

// Fills a frame buffer with the frame's number, a line at a time. Firmware must invalidate the
// buffer before it looks, as the subsystem does not see these writes.
class Camera : public sc_module
{
  public:
    tlm_utils::simple_initiator_socket<Camera> socket{"socket"};

    Camera(const sc_module_name &name, const sc_time &period, bool on) : sc_module(name)
    {
        if (on) {
            sc_spawn([this, period] { film(period); });
        }
    }

  private:
    static constexpr uint32_t buffer = 0x60000000, line_bytes = 640, lines = 480;

    void film(const sc_time &period)
    {
        for (uint64_t line = 0;; line++) {
            std::vector<uint8_t> pixels(line_bytes, static_cast<uint8_t>(1 + line / lines));
            tlm::tlm_generic_payload payload;
            sc_time delay;

            payload.set_write();
            payload.set_address(buffer + line % lines * line_bytes);
            payload.set_data_ptr(pixels.data());
            payload.set_data_length(line_bytes);
            payload.set_streaming_width(line_bytes);
            socket->b_transport(payload, delay);
            wait(delay + period * 100);
        }
    }
};

static int complain(const char *message)
{
    std::fprintf(stderr, "platform: %s\n", message);
    return 125;
}

static int simulate(const spmkit_config *config, const spmkit_options &options, bool camera_on)
{
    const sc_time period = std::max(sc_time(10, SC_NS), sc_get_time_resolution());
    spmkit_tlm::Core core("core", config, period, options);
    spmkit_tlm::Subsystem subsystem("subsystem", config, period);
    Memory memory("memory", config, period);
    Camera camera("camera", period, camera_on);

    core.data.bind(subsystem.data);
    subsystem.memory.bind(memory.ports[0]);
    camera.socket.bind(memory.ports[1]);
    sc_spawn([&] {
        wait(core.finished);
        sc_pause();
    });
    sc_start();

    spmkit_statistics statistics;

    spmkit_read_statistics(subsystem.simulation(), &statistics);
    std::fprintf(stderr, "%llu cycles, %llu misses\n",
                 static_cast<unsigned long long>(core.outcome().cycle),
                 static_cast<unsigned long long>(spmkit_counter(&statistics.whole, "misses")));
    return core.outcome().stop == SPMKIT_EXITED ? core.outcome().exit_code
                                                : complain(core.outcome().message);
}

int sc_main(int argc, char **argv)
{
    const std::map<std::string, sc_time_unit> units = {
        {"fs", SC_FS}, {"ps", SC_PS}, {"ns", SC_NS}, {"us", SC_US}};
    spmkit_error error;
    const std::unique_ptr<spmkit_config, void (*)(spmkit_config *)> config(
        spmkit_config_create(&error), spmkit_config_destroy);
    bool good = config && spmkit_config_load(config.get(), "default", &error);
    bool camera_on = false;
    int next = 1;

    for (; good && next + 1 < argc && argv[next][0] == '-'; next++) {
        const std::string option = argv[next];

        if (option == "--camera") {
            camera_on = true;
        } else if (option == "--config") {
            good = spmkit_config_load(config.get(), argv[++next], &error);
        } else if (option == "--resolution" && units.count(argv[next + 1]) != 0) {
            sc_set_time_resolution(1, units.at(argv[++next]));
        } else {
            break;
        }
    }
    if (!good) {
        return complain(error.message);
    }
    if (next == argc || argv[next][0] == '-') {
        return complain("usage: platform [--camera] [--resolution fs|ps|ns|us] "
                        "[--config PRESET|FILE]... PROG.elf [ARGS]");
    }

    spmkit_options options = {};

    options.program = argv[next];
    options.host.arguments = argv + next + 1;
    options.host.argument_count = static_cast<size_t>(argc - next - 1);
    options.host.input = stdin;
    options.host.output = stdout;
    options.host.errors = stderr;
    try {
        return simulate(config.get(), options, camera_on);
    } catch (const sc_report &report) {
        return complain(report.get_msg());
    }
}
