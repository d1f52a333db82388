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

  entry_t item, head;
  logic pushes, pops, full, empty;

  always_comb begin
    item = 'x;
    {pushes, pops} = '0;
    if (push_i) begin
      item   = '{source: source_i, block: $bits(item.block)'(address_i >> BlockBits)};
      pushes = !full || ready_i;
    end
    if (!empty) pops = ready_i;
  end

  spm_fifo #(
      .Depth (8),
      .item_t(entry_t)
  ) u_triggers (
      .clk_i,
      .rst_ni,
      .store_i(pushes),
      .push_i (pushes),
      .item_i (item),
      .full_o (full),
      .pop_i  (pops),
      .head_o (head),
      .empty_o(empty)
  );

  assign valid_o   = !empty;
  assign source_o  = head.source;
  assign address_o = 32'(head.block) << BlockBits;

endmodule
