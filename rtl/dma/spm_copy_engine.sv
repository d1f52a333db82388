// Firmware's 1-D and 2-D copies, from their registers to the pieces that the DMA moves.
module spm_copy_engine
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry  = DefaultGeometry,
    parameter int unsigned CopyQueue = 4                 // 0 leaves it out: starting a copy faults
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,
    input  way_t               direct_ways_i,
    output logic               idle_o,

    output logic   piece_valid_o,
    output piece_t piece_o,
    input  logic   piece_taken_i,
    input  logic   piece_retires_i,
    input  logic   piece_ends_copy_i,

    output logic     refuses_o,
    output address_t refused_address_o
);

  if (CopyQueue > 0) begin : gen_copies
    logic valid, taken, finished, queue_quiet, walker_quiet;
    copy_t copy;

    assign quiet_o = queue_quiet && walker_quiet;

    spm_copy_queue #(
        .Depth(CopyQueue)
    ) u_queue (
        .clk_i,
        .rst_ni,
        .quiet_o   (queue_quiet),
        .register_i,
        .register_o,
        .valid_o   (valid),
        .copy_o    (copy),
        .taken_i   (taken),
        .finished_i(finished),
        .idle_o
    );

    spm_copy_walker #(
        .Geometry(Geometry)
    ) u_walker (
        .quiet_o        (walker_quiet),
        .copy_valid_i   (valid),
        .copy_i         (copy),
        .copy_taken_o   (taken),
        .copy_finished_o(finished),
        .*
    );
  end else begin : gen_no_copies
    logic unused_inputs;

    assign unused_inputs = ^{
      clk_i, rst_ni, register_i, direct_ways_i, piece_taken_i, piece_retires_i, piece_ends_copy_i
    };
    assign register_o = '{error: register_i.write && register_i.offset == RegDmaStart, default: 0};
    assign {quiet_o, idle_o} = '1;
    assign {piece_valid_o, piece_o, refuses_o, refused_address_o} = '0;
  end

endmodule
