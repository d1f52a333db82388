// Sends 8 data bits, no parity, one stop bit.
module spm_serial_transmitter #(
    parameter int unsigned BitCycles = 25
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,
    output logic       line_o
);

  localparam int unsigned WaitBits = $clog2(BitCycles);
  localparam logic [3:0] FrameBits = 4'd10;

  logic [WaitBits-1:0] wait_q;
  logic [3:0] bits_left_q;

  // Inverted, so that the line idles high from power-up, when flip-flops hold 0.
  logic [8:0] frame_nq;

  assign ready_o = bits_left_q == '0;
  assign line_o  = !frame_nq[0];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      bits_left_q <= '0;
      frame_nq <= '0;
    end else if (ready_o) begin
      wait_q <= WaitBits'(BitCycles - 1);
      if (valid_i) begin
        bits_left_q <= FrameBits;
        frame_nq <= ~{data_i, 1'b0};
      end
    end else if (wait_q != '0) begin
      wait_q <= wait_q - 1'b1;
    end else begin
      wait_q <= WaitBits'(BitCycles - 1);
      bits_left_q <= bits_left_q - 1'b1;
      frame_nq <= frame_nq >> 1;
    end
  end

endmodule
