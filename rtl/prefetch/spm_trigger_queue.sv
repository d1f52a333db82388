// Holds the triggers that a busy predictor has yet to look at. When it is full, it drops new ones.
module spm_trigger_queue
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic clk_i,
    input logic rst_ni,

    input logic     push_i,
    input source_e  source_i,
    input address_t address_i,

    input  logic     ready_i,
    output logic     valid_o,
    output source_e  source_o,
    output address_t address_o
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);

  typedef struct packed {
    source_e               source;
    logic [31-BlockBits:0] block;
  } entry_t;

  entry_t head;
  logic full, empty;

  spm_fifo #(
      .Depth (8),
      .item_t(entry_t)
  ) u_triggers (
      .clk_i,
      .rst_ni,
      .push_i (push_i && (!full || ready_i)),
      .item_i ({source_i, (32 - BlockBits)'(address_i >> BlockBits)}),
      .full_o (full),
      .pop_i  (ready_i && !empty),
      .head_o (head),
      .empty_o(empty)
  );

  assign valid_o   = !empty;
  assign source_o  = head.source;
  assign address_o = 32'(head.block) << BlockBits;

endmodule
