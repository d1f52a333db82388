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
  logic [IndexBits-1:0] tail_q, head_q;

  always_comb begin
    head_o = 'x;
    if (!empty_o) head_o = items[head_q];
  end

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      items[tail_q] <= item_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i || pop_i) begin
      if (push_i != pop_i) begin
        full_o  <= push_i && tail_q + 1'b1 == head_q;
        empty_o <= pop_i && head_q + 1'b1 == tail_q;
      end
      if (push_i) tail_q <= tail_q + 1'b1;
      if (pop_i) head_q <= head_q + 1'b1;
    end
    if (!rst_ni) begin
      tail_q  <= '0;
      head_q  <= '0;
      full_o  <= 1'b0;
      empty_o <= 1'b1;
    end
  end

endmodule
