// mtime and mtimecmp of the RISC-V privileged specification.
//
// `rdata_o` follows the select inputs in the same cycle. A store to mtime does not move the phase
// of its ticks.
module spm_soc_timer
  import spm_soc_pkg::*;
#(
    parameter int unsigned Divider = 1  // cycles in a tick
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        write_i,
    input  logic        compare_i,  // selects mtimecmp, not mtime
    input  logic        high_i,     // selects the high word
    input  logic [ 3:0] be_i,
    input  logic [31:0] wdata_i,
    output logic [31:0] rdata_o,

    output logic irq_o
);

  localparam int unsigned PhaseBits = Divider > 1 ? $clog2(Divider) : 1;

  logic [PhaseBits-1:0] phase_q;
  logic [63:0] mtime_q, mtimecmp_q;
  logic tick;

  assign tick = Divider == 1 || phase_q == PhaseBits'(Divider - 1);
  assign rdata_o = compare_i ? mtimecmp_q[32*high_i+:32] : mtime_q[32*high_i+:32];
  assign irq_o = mtime_q >= mtimecmp_q;

  function automatic logic [63:0] written(logic [63:0] value);
    logic [31:0] word;
    word = merge_bytes(rdata_o, wdata_i, be_i);
    return high_i ? {word, value[31:0]} : {value[63:32], word};
  endfunction

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      phase_q <= '0;
      mtime_q <= '0;
      mtimecmp_q <= '1;
    end else begin
      phase_q <= tick ? '0 : phase_q + 1'b1;
      mtime_q <= (write_i && !compare_i ? written(mtime_q) : mtime_q) + 64'(tick);
      if (write_i && compare_i) mtimecmp_q <= written(mtimecmp_q);
    end
  end

endmodule
