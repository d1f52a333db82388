#include "tests/rtl/bench/bench.h"

static void take_response(struct bench *bench, struct request *request)
{
    const struct pins *pins = &bench->pins;

    if (request->is_instruction) {
        request->error = pins->ext_err_o;
        request->data = pins->ext_result_o;
        LOG(bench, "instruction %u of %08x and %08x gives %08x%s", request->funct3, request->rs1,
            request->rs2, request->data, request->error ? " error" : "");
        memo_instruction(bench, request);
    } else {
        request->error = pins->obi_err_o;
        request->data = request->write ? request->data : pins->obi_rdata_o;
        LOG(bench, "OBI %s %08x (%08x) lanes %x data %08x%s", request->write ? "store" : "load ",
            request->address, request->virtual_address, request->byte_enable, request->data,
            request->error ? " error" : "");
        reference_response(bench, request);
    }
}

static void drive_obi(struct bench *bench, struct request *request, uint64_t noise)
{
    struct pins *pins = &bench->pins;

    if (request && request->virtual_address == 0) {
        request->virtual_address = tables_virtual_address(bench, request->address, request->write);
    }
    pins->obi_req_i = request != NULL;
    pins->obi_addr_i = request ? request->virtual_address : noise >> 32;
    pins->obi_we_i = request ? request->write : noise >> 2 & 1;
    pins->obi_be_i = request ? request->byte_enable : noise >> 3 & 0xf;
    pins->obi_wdata_i = request && request->write ? request->data : (uint32_t)noise;

    /* Noise at random would never meet an entry of the DTLB. */
    if (!request && noise >> 7 & 1) {
        pins->obi_addr_i = bench->port.last_address;
    }
}

static void drive_instruction_port(struct pins *pins, const struct request *request, uint64_t noise)
{
    pins->ext_valid_i = request != NULL;
    pins->ext_funct3_i = request ? request->funct3 : noise >> 8 & 7;
    pins->ext_rs1_i = request ? request->rs1 : (uint32_t)(noise >> 11);
    pins->ext_rs2_i = request ? request->rs2 : (uint32_t)(noise >> 24);
}

void port_tick(struct bench *bench)
{
    struct port *port = &bench->port;
    struct pins *pins = &bench->pins;
    struct request *request = port->outstanding;
    bool holds_instruction = request && request->is_instruction;

    REQUIRE(bench, !pins->ext_ready_o || holds_instruction || bench->geometry.dtlb_entries == 0,
            "ext_ready_o is high with no instruction taken");
    if (request && (holds_instruction ? pins->ext_ready_o : pins->obi_rvalid_o)) {
        take_response(bench, request);
        port->outstanding = NULL;
    }

    if (!port->offers) {
        uint64_t noise = random_bits(&bench->random);

        port->offers = port->next && port->next != port->end &&
                       (!port->outstanding || noise % 4 == 0) &&
                       !(holds_instruction && port->next->is_instruction);

        bool offers_instruction = port->offers && port->next->is_instruction;
        COVER(bench, EARLY_REQUEST, port->offers && port->outstanding);
        COVER(bench, EARLY_INSTRUCTION, offers_instruction && port->outstanding);
        drive_obi(bench, port->offers && !offers_instruction ? port->next : NULL, noise);
        if (!holds_instruction) {
            drive_instruction_port(pins, offers_instruction ? port->next : NULL, noise);
        }
    } else if (!holds_instruction && !port->next->is_instruction) {
        pins->ext_valid_i = 0;
    }

    if (port->offers && pins->obi_gnt_o) {
        REQUIRE(bench, !port->outstanding, "a grant comes before the last response");
        port->offers = false;
        port->last_address = pins->obi_addr_i;
        port->next->grant_cycle = bench->cycle;
        port->outstanding = port->next++;
    }
}

void port_serve(struct bench *bench, struct request *requests, size_t count)
{
    struct port *port = &bench->port;

    port->next = requests;
    port->end = requests + count;
    for (uint32_t cycles = 0; port->next != port->end || port->outstanding; cycles++) {
        REQUIRE(bench, cycles < bench->patience_cycles,
                "the subsystem stays busy, and never answers");
        REQUIRE(bench,
                !port->outstanding || !bench->pins.quiet_o || !hostile_idle(&bench->memory) ||
                    (port->outstanding->is_instruction && bench->pins.ext_ready_o),
                "the subsystem owes an answer for %08x, and waits for nothing",
                port->outstanding->address);
        bench_tick(bench);
    }
    port->next = port->end = NULL;
}
