// Receives 8 data bits, no parity, one stop bit. `valid_o` pulses for each byte with a good stop
// bit. `line_i` may be asynchronous.
module spm_serial_receiver #(
    parameter int unsigned BitCycles = 25
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic       line_i,
    output logic       valid_o,
    output logic [7:0] data_o
);

  localparam int unsigned WaitBits = $clog2(BitCycles);
  localparam logic [3:0] FrameBits = 4'd10;

  logic [1:0] synchronizer_q;
  logic [WaitBits-1:0] wait_q;  // cycles to the middle of the next bit
  logic [3:0] bits_left_q;
  logic line;

  assign line = synchronizer_q[1];

  always_ff @(posedge clk_i) begin
    synchronizer_q <= {synchronizer_q[0], line_i};
    valid_o <= 1'b0;

    if (!rst_ni) begin
      bits_left_q <= '0;
    end else if (bits_left_q == '0) begin
      wait_q <= WaitBits'(BitCycles / 2 - 1);
      if (!line) bits_left_q <= FrameBits;
    end else if (wait_q != '0) begin
      wait_q <= wait_q - 1'b1;
    end else begin
      wait_q <= WaitBits'(BitCycles - 1);
      // A start bit that has ended by its middle was a glitch.
      bits_left_q <= bits_left_q == FrameBits && line ? '0 : bits_left_q - 1'b1;
      if (bits_left_q == 4'd1) valid_o <= line;
      else data_o <= {line, data_o[7:1]};
    end
  end

endmodule
