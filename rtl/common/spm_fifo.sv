// A first-in, first-out queue. What is pushed shows at the head a cycle later.
//
// Each item is stored, and then pushed. Distributed RAM takes both in one cycle. Block RAM costs no
// LUTs, but must have the item in an earlier cycle; it takes any number of stores, even when full.
module spm_fifo #(
    parameter int unsigned Depth      = 4,      // a power of two, from 2
    parameter type         item_t     = logic,
    parameter bit          InBlockRam = 1'b0
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  store_i,
    input  item_t item_i,
    input  logic  push_i,
    output logic  full_o,

    input  logic  pop_i,
    output item_t head_o,
    output logic  empty_o
);

  localparam int unsigned Slots = InBlockRam ? 2 * Depth : Depth;

  typedef logic [$clog2(Depth)-1:0] count_t;

  logic [$clog2(Slots)-1:0] tail_q, head_q;

  if (InBlockRam) begin : gen_block_ram
    logic [$clog2(Slots)-1:0] read_index;
    logic reads;

    assign reads = push_i || pop_i;

    always_comb begin
      read_index = 'x;
      if (reads) read_index = pop_i ? head_q + 1'b1 : head_q;
    end

    spm_table #(
        .Words   (Slots),
        .WordBits($bits(item_t))
    ) u_items (
        .clk_i,
        .write_i      (store_i),
        .write_index_i(tail_q),
        .word_i       (item_i),
        .read_i       (reads),
        .read_index_i (read_index),
        .word_o       (head_o)
    );
  end else begin : gen_distributed_ram
    logic [$bits(item_t)-1:0] items[Slots];

    always_comb begin
      head_o = 'x;
      if (!empty_o) head_o = items[head_q];
    end

    always_ff @(posedge clk_i) begin
      if (store_i) items[tail_q] <= item_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i || pop_i) begin
      if (push_i != pop_i) begin
        full_o  <= push_i && count_t'(tail_q + 1'b1) == count_t'(head_q);
        empty_o <= pop_i && count_t'(head_q + 1'b1) == count_t'(tail_q);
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
