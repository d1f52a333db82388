// The prefetch queue offers every block of each request in turn, and drops only when it is full.
module proof_prefetch_queue
  import spm_pkg::*;
(
    input logic clk_i
);

  localparam int unsigned Depth = 4;
  localparam int unsigned BlockBytes = DefaultGeometry.block_bytes;

  logic rst_ni, push_i, drops_o, has_room_o, valid_o, taken_i, pops;
  logic [$clog2(Depth):0] count;
  prefetch_t request_i;
  source_e source_o;
  address_t address_o;

  // Requests are of up to four blocks, from any of four. The source repeats the length, so that the
  // length of the request at the head can be read from the ports.
  logic [1:0] extra, block, taken_q, head_block;

  assign request_i = '{source: source_e'(extra), extra: 5'(extra), address: block * BlockBytes};
  assign pops = taken_i && taken_q == 2'(source_o);
  assign head_block = 2'(address_o / BlockBytes) - taken_q;

  always_ff @(posedge clk_i) begin
    if (taken_i) taken_q <= pops ? '0 : taken_q + 1'b1;
    if (!rst_ni) taken_q <= '0;
  end

  proof_reset u_reset (.*);

  spm_prefetch_queue #(.Depth(Depth)) u_dut (.*);

  proof_order #(
      .Depth(Depth),
      .Bits (4)
  ) u_order (
      .push_i (push_i && !drops_o),
      .item_i ({extra, block}),
      .pop_i  (pops),
      .head_i ({2'(source_o), head_block}),
      .valid_i(valid_o),
      .count_o(count),
      .*
  );

  always_comb begin
    if (rst_ni) begin
      TakesWhatIsThere : assume (!taken_i || valid_o);
      DropsOnlyWhenFull : assert (drops_o == (push_i && 32'(count) == Depth));
      RoomIsHalf : assert (has_room_o == (32'(count) < Depth / 2));
      Drops : cover (drops_o);
      OffersAFourthBlock : cover (valid_o && taken_q == 3);
    end
  end

endmodule
