// A first-in, first-out queue in distributed RAM. What is pushed shows at the head a cycle later.
module spm_fifo #(
    parameter int unsigned Depth  = 4,     // a power of two, from 2
    parameter type         item_t = logic
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  push_i,
    input  item_t item_i,
    output logic  full_o,

    input  logic  pop_i,
    output item_t head_o,
    output logic  empty_o
);

  localparam int unsigned IndexBits = $clog2(Depth);

  logic [$bits(item_t)-1:0] items[Depth];
  logic [IndexBits:0] pushed_q, popped_q;

  assign empty_o = pushed_q == popped_q;
  assign full_o  = (pushed_q ^ popped_q) == (IndexBits + 1)'(Depth);
  assign head_o  = items[popped_q[IndexBits-1:0]];

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      items[pushed_q[IndexBits-1:0]] <= item_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i) pushed_q <= pushed_q + 1'b1;
    if (pop_i) popped_q <= popped_q + 1'b1;
    if (!rst_ni) begin
      pushed_q <= '0;
      popped_q <= '0;
    end
  end

endmodule
