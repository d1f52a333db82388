// Holds the predictors' requests, and offers them to the DMA block by block. A request that finds
// the queue full is dropped: it was only a hint.
module spm_prefetch_queue
  import spm_pkg::*;
#(
    parameter geometry_t   Geometry = DefaultGeometry,
    parameter int unsigned Depth    = 16
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic      push_i,
    input  prefetch_t request_i,
    output logic      drops_o,
    output logic      has_room_o, // it is less than half full

    output logic     valid_o,
    output source_e  source_o,
    output address_t address_o,
    input  logic     taken_i
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);

  typedef struct packed {
    source_e               source;
    logic [4:0]            extra;
    logic [31-BlockBits:0] block;
  } entry_t;

  entry_t head;
  logic [4:0] taken_q;
  logic [$clog2(Depth):0] count_q;
  logic full, empty, pushes, pops;

  always_comb begin
    {pushes, drops_o, pops} = '0;
    if (push_i) {pushes, drops_o} = {!full, full};
    if (taken_i) pops = taken_q == head.extra;
  end

  assign has_room_o = 32'(count_q) < Depth / 2;

  spm_fifo #(
      .Depth (Depth),
      .item_t(entry_t)
  ) u_requests (
      .clk_i,
      .rst_ni,
      .store_i(pushes),
      .push_i(pushes),
      .item_i({
        request_i.source, request_i.extra, $bits(head.block)'(request_i.address >> BlockBits)
      }),
      .full_o(full),
      .pop_i(pops),
      .head_o(head),
      .empty_o(empty)
  );

  assign valid_o   = !empty;
  assign source_o  = head.source;
  assign address_o = (32'(head.block) + 32'(taken_q)) << BlockBits;

  always_ff @(posedge clk_i) begin
    if (taken_i) taken_q <= taken_q == head.extra ? '0 : taken_q + 1'b1;
    if (pushes != pops) count_q <= pushes ? count_q + 1'b1 : count_q - 1'b1;
    if (!rst_ni) {taken_q, count_q} <= '0;
  end

endmodule
