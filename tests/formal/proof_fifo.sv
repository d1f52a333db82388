// spm_fifo is a queue, for any user that pops only what is there and pushes only into room.
module proof_fifo #(
    parameter int unsigned Depth = 4
) (
    input logic clk_i
);

  typedef logic [1:0] item_t;

  logic rst_ni, push, pop, full, empty;
  logic [$clog2(Depth):0] count;
  item_t item, head;

  proof_reset u_reset (.*);

  spm_fifo #(
      .Depth (Depth),
      .item_t(item_t)
  ) u_dut (
      .store_i(push),
      .push_i (push),
      .item_i (item),
      .full_o (full),
      .pop_i  (pop),
      .head_o (head),
      .empty_o(empty),
      .*
  );

  proof_order #(
      .Depth(Depth),
      .Bits ($bits(item_t))
  ) u_order (
      .push_i (push),
      .item_i (item),
      .pop_i  (pop),
      .head_i (head),
      .valid_i(!empty),
      .count_o(count),
      .*
  );

  always_comb begin
    if (rst_ni) begin
      PopsWhatIsThere : assume (!pop || !empty);
      PushesIntoRoom : assume (!push || !full || pop);
      FullIsExact : assert (full == (32'(count) == Depth));
      PushesWhileFull : cover (push && full);
    end
  end

endmodule
