// What makes a queue: its count, and that any one item leaves unchanged after those ahead of it.
module proof_order #(
    parameter int unsigned Depth = 4,
    parameter int unsigned Bits  = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic            push_i,
    input logic [Bits-1:0] item_i,
    input logic            pop_i,
    input logic [Bits-1:0] head_i,
    input logic            valid_i,

    output logic [$clog2(Depth):0] count_o
);

  logic picks, follows_q;
  logic [$clog2(Depth):0] ahead_q;
  logic [Bits-1:0] item_q;

  always_ff @(posedge clk_i) begin
    count_o <= count_o + $bits(count_o)'(push_i) - $bits(count_o)'(pop_i);
    if (follows_q) begin
      if (pop_i) {follows_q, ahead_q} <= {ahead_q != '0, ahead_q - 1'b1};
    end else if (push_i && picks) begin
      {follows_q, ahead_q, item_q} <= {1'b1, count_o - $bits(count_o)'(pop_i), item_i};
    end
    if (!rst_ni) {count_o, follows_q} <= '0;
  end

  always_comb begin
    if (rst_ni) begin
      NeverOverfull : assert (32'(count_o) <= Depth);
      OffersWhatItHas : assert (valid_i == (count_o != '0));
      if (follows_q && ahead_q == '0) begin
        KeepsOrder : assert (head_i == item_q);
        LeavesAFullQueue : cover (pop_i && 32'(count_o) == Depth);
        LeavesAsAnotherComes : cover (pop_i && push_i);
      end
    end
  end

endmodule
