#include "tests/rtl/bench/bench.h"

void port_tick(struct bench *bench)
{
    struct port *port = &bench->port;
    struct pins *pins = &bench->pins;
    struct request *request = port->outstanding;

    if (request && pins->obi_rvalid_o) {
        request->error = pins->obi_err_o;
        if (!request->write) {
            request->data = pins->obi_rdata_o;
        }
        LOG(bench, "OBI %s %08x lanes %x data %08x%s", request->write ? "store" : "load ",
            request->address, request->byte_enable, request->data, request->error ? " error" : "");
        reference_response(bench, request);
        port->outstanding = NULL;
    }

    if (!port->offers) {
        uint64_t noise = random_bits(&bench->random);

        port->offers = port->next != port->end && (!port->outstanding || noise % 4 == 0);
        COVER(bench, EARLY_REQUEST, port->offers && port->outstanding);
        pins->obi_req_i = port->offers;
        pins->obi_addr_i = port->offers ? port->next->address : noise >> 32;
        pins->obi_we_i = port->offers ? port->next->write : noise >> 2 & 1;
        pins->obi_be_i = port->offers ? port->next->byte_enable : noise >> 3 & 0xf;
        pins->obi_wdata_i = port->offers && port->next->write ? port->next->data : (uint32_t)noise;
    }

    if (port->offers && pins->obi_gnt_o) {
        port->offers = false;
        port->outstanding = port->next++;
        port->outstanding->grant_cycle = bench->cycle;
    }
}

void port_serve(struct bench *bench, struct request *requests, size_t count)
{
    struct port *port = &bench->port;

    port->next = requests;
    port->end = requests + count;
    for (uint32_t cycles = 0; port->next != port->end || port->outstanding; cycles++) {
        REQUIRE(bench, cycles < MOST_WAIT_CYCLES, "the subsystem stays busy, and never answers");
        REQUIRE(bench, !port->outstanding || !bench->pins.quiet_o || !hostile_idle(&bench->memory),
                "the subsystem owes an answer for %08x, and waits for nothing",
                port->outstanding->address);
        bench_tick(bench);
    }
    port->next = port->end = NULL;
}
