// The predictors, and the queue that their requests share. One request enters it in a cycle:
// firmware's, or else the next line, or else the Markov table's.
module spm_prefetcher
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry   = DefaultGeometry,
    parameter int unsigned MarkovRows = 0
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input address_t address_i,  // of the core's access; it stays for a cycle after the response
    input logic     served_i,   // from the managed ways
    input logic     trigger_i,  // it missed, or is the first use of a prefetched block

    output logic     valid_o,
    output source_e  source_o,
    output address_t address_o,
    input  logic     taken_i,

    output logic drops_o,
    output logic markov_learns_o,
    output logic markov_predicts_o
);

  logic next_line_enabled_q, next_line_q, firmware, markov_valid, markov_quiet;
  address_t markov_address;
  prefetch_t request;
  register_response_t markov_register;

  assign firmware = register_i.write && register_i.offset == RegPrefetch;
  assign markov_predicts_o = markov_valid && !firmware && !next_line_q;
  assign quiet_o = !next_line_q && markov_quiet;

  always_comb begin
    register_o = markov_register;
    if (register_i.read && register_i.offset == RegPrefetchEnable) begin
      register_o.data = next_line_enabled_q ? EnableNextLine : '0;
    end
  end

  always_comb begin
    request = '{source: SourceMarkov, extra: '0, address: markov_address};
    if (firmware) begin
      request.source  = SourceFirmware;
      request.address = register_i.data;
    end else if (next_line_q) begin
      request.source  = SourceNextLine;
      request.address = address_i + Geometry.block_bytes;
    end
  end

  always_ff @(posedge clk_i) begin
    next_line_q <= trigger_i && next_line_enabled_q;
    if (register_i.write && register_i.offset == RegPrefetchEnable) begin
      next_line_enabled_q <= (register_i.data & EnableNextLine) != '0;
    end
    if (!rst_ni) begin
      next_line_q <= 1'b0;
      next_line_enabled_q <= 1'b0;
    end
  end

  spm_prefetch_queue #(
      .Geometry(Geometry)
  ) u_queue (
      .push_i   (firmware || next_line_q || markov_valid),
      .request_i(request),
      .*
  );

  if (MarkovRows > 0) begin : gen_markov
    spm_markov #(
        .Geometry(Geometry),
        .Rows    (MarkovRows)
    ) u_markov (
        .quiet_o   (markov_quiet),
        .register_o(markov_register),
        .valid_o   (markov_valid),
        .address_o (markov_address),
        .taken_i   (markov_predicts_o),
        .learns_o  (markov_learns_o),
        .*
    );
  end else begin : gen_no_markov
    logic unused_served;

    assign unused_served = served_i;
    assign markov_quiet = 1'b1;
    assign {markov_register, markov_valid, markov_address, markov_learns_o} = '0;
  end

endmodule
