// The event counters. They wrap at CounterBits, and their higher bits read as 0.
//
// The byte counters are plain registers. Each of the others keeps only its low bits and a carry in
// flip-flops. The rest is in one RAM with one adder, which takes a carry in every cycle, and so has
// taken them all long before a counter can carry again.
module spm_counters
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned CounterBits = 32
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input logic [Counters-1:0] events_i,
    input logic [        12:0] bus_bytes_i,
    input logic [        12:0] copy_bytes_i
);

  // RegCounter is aligned to the slots, so the offset's low bits are the index.
  localparam int unsigned IndexBits = $clog2(Counters);
  localparam int unsigned Slots = 2 ** IndexBits;

  // The core's reads can take the RAM in every other cycle.
  localparam int unsigned LowBits = IndexBits + 1;

  // A simulator looks at the others only in a cycle that has one of them.
  localparam logic [Counters-1:0] Frequent = 1 << CounterLoads | 1 << CounterStores;

  typedef logic [IndexBits-1:0] index_t;
  typedef logic [CounterBits-1:0] count_t;
  typedef logic [CounterBits-LowBits-1:0] high_t;

  count_t read_bytes_q, write_bytes_q, copy_bytes_q;
  high_t highs[Slots], high;
  logic [LowBits-1:0] lows[Slots];
  logic [Slots-1:0] carries_q, written_q;  // a high part that was never written is 0
  index_t index;
  logic unused_write, rare_events, reads;

  function automatic logic counts_bytes(int unsigned counter);
    return counter inside {CounterReadBytes, CounterWriteBytes, CounterCopyBytes};
  endfunction

  function automatic high_t high_of(index_t counter);
    return (written_q[counter] ? highs[counter] : '0) + high_t'(carries_q[counter]);
  endfunction

  function automatic count_t count_of(index_t counter, high_t its_high);
    case (32'(counter))
      CounterReadBytes: return read_bytes_q;
      CounterWriteBytes: return write_bytes_q;
      CounterCopyBytes: return copy_bytes_q;
      default: return {its_high, lows[counter]};
    endcase
  endfunction

  assign rare_events = (events_i & ~Frequent) != '0;
  assign unused_write = ^{register_i.write, register_i.data};
  assign quiet_o = carries_q == '0;

  always_comb begin
    register_o = '0;
    reads = 1'b0;
    index = '0;
    high = '0;
    if (register_i.read || !quiet_o) begin
      reads = register_i.read && same_unit(32'(register_i.offset), 32'(RegCounter), 8 * Slots);
      for (int i = Counters - 1; i >= 0; i--) begin
        if (carries_q[i]) index = index_t'(i);
      end
      if (reads) index = index_t'(register_i.offset >> 3);
      high = high_of(index);
      if (reads) register_o.data = 32'(64'(count_of(index, high)) >> 32 * register_i.offset[2]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!quiet_o) highs[index] <= high;
  end

  for (genvar i = 0; i < Slots; i++) begin : gen_counters
    if (i < Counters && !counts_bytes(i)) begin : gen_events
      logic [LowBits-1:0] low_q;

      assign lows[i] = low_q;

      always_ff @(posedge clk_i) begin
        if (!rst_ni) begin
          low_q <= '0;
        end else if (Frequent[i] || rare_events) begin
          if (events_i[i]) low_q <= low_q + 1'b1;
        end
      end
    end else begin : gen_none
      assign lows[i] = '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!quiet_o) begin
      for (int i = 0; i < Counters; i++) begin
        if (!counts_bytes(i) && index == index_t'(i)) {written_q[i], carries_q[i]} <= 2'b10;
      end
    end

    for (int i = 0; i < Counters; i++) begin
      if (Frequent[i] && events_i[i] && lows[i] == '1) carries_q[i] <= 1'b1;
    end

    if (rare_events) begin
      for (int i = 0; i < Counters; i++) begin
        if (!Frequent[i] && events_i[i] && lows[i] == '1) carries_q[i] <= 1'b1;
      end
      if (events_i[CounterReadBytes]) read_bytes_q <= read_bytes_q + count_t'(bus_bytes_i);
      if (events_i[CounterWriteBytes]) write_bytes_q <= write_bytes_q + count_t'(bus_bytes_i);
      if (events_i[CounterCopyBytes]) copy_bytes_q <= copy_bytes_q + count_t'(copy_bytes_i);
    end

    if (!rst_ni) begin
      carries_q     <= '0;
      written_q     <= '0;
      read_bytes_q  <= '0;
      write_bytes_q <= '0;
      copy_bytes_q  <= '0;
    end
  end

endmodule
