// The event counters. They wrap at CounterBits, and their higher bits read as 0.
module spm_counters
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned CounterBits = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input logic [Counters-1:0] events_i,
    input logic [        12:0] bus_bytes_i,
    input logic [        12:0] copy_bytes_i
);

  // RegCounter is aligned to these, so the offset's low bits are the index.
  localparam int unsigned Slots = 2 ** $clog2(Counters);

  // A simulator looks at the others only in a cycle that has one of them.
  localparam logic [Counters-1:0] Frequent = 1 << CounterLoads | 1 << CounterStores;

  logic [CounterBits-1:0] counts_q[Counters];
  logic unused_write, rare_events;

  assign rare_events  = (events_i & ~Frequent) != '0;
  assign unused_write = ^{register_i.write, register_i.data};

  always_comb begin
    automatic int unsigned index = 32'(register_i.offset) / 8 % Slots;

    register_o = '0;
    if (register_i.read) begin
      if (same_unit(32'(register_i.offset), 32'(RegCounter), 8 * Slots) && index < Counters) begin
        register_o.data = 32'(64'(counts_q[index]) >> (register_i.offset[2] ? 32 : 0));
      end
    end
  end

  for (genvar i = 0; i < Counters; i++) begin : gen_counters
    logic [CounterBits-1:0] count_q;
    logic [12:0] step;

    assign step = i == CounterReadBytes || i == CounterWriteBytes ? bus_bytes_i :
        i == CounterCopyBytes ? copy_bytes_i : 13'd1;
    assign counts_q[i] = count_q;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begin
        count_q <= '0;
      end else if (Frequent[i] || rare_events) begin
        if (events_i[i]) count_q <= count_q + CounterBits'(step);
      end
    end
  end

endmodule
