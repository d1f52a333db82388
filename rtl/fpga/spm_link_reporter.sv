// Merges the program's output and the board's reports into one stream of bytes.
//
// The exit report follows the program's last byte, and nothing of that program follows it.
module spm_link_reporter
  import spm_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic soc_rst_ni, // forgets the program, but finishes the message under way

    input  logic       console_valid_i,
    output logic       console_ready_o,
    input  logic [7:0] console_i,

    input  logic    status_valid_i,
    output logic    status_ready_o,
    input  status_t status_i,

    input logic credit_i,  // the program has taken a byte of input

    input  logic        exit_valid_i,
    input  logic [15:0] exit_code_i,
    input  logic        error_i,
    output logic        exited_o,

    output logic       byte_valid_o,
    input  logic       byte_ready_i,
    output logic [7:0] byte_o
);

  localparam int unsigned MessageBits = 16 + $bits(status_t);
  localparam int unsigned CreditBits = $clog2(InputBytes + 1);

  logic [MessageBits-1:0] message_q;  // sent from the low byte up
  logic [3:0] bytes_left_q;
  logic [CreditBits-1:0] credits_q;
  logic [15:0] exit_code_q;
  logic exit_due_q, send_credit;

  assign byte_valid_o = bytes_left_q != '0;
  assign byte_o = message_q[7:0];

  assign status_ready_o = !byte_valid_o;
  assign send_credit = status_ready_o && !status_valid_i && credits_q != '0 && !exited_o;
  assign console_ready_o = status_ready_o && !status_valid_i && credits_q == '0 && !exited_o;

  always_ff @(posedge clk_i) begin
    credits_q <= credits_q + CreditBits'(credit_i) - CreditBits'(send_credit);

    if (exit_valid_i && !exited_o) begin
      exited_o <= 1'b1;
      exit_due_q <= 1'b1;
      exit_code_q <= exit_code_i;
    end

    if (byte_valid_o) begin
      if (byte_ready_i) begin
        message_q <= message_q >> 8;
        bytes_left_q <= bytes_left_q - 1'b1;
      end
    end else if (status_valid_i) begin
      message_q <= {status_i, ReportStatus, Escape};
      bytes_left_q <= 4'(MessageBits / 8);
    end else if (send_credit) begin
      message_q[15:0] <= {ReportCredit, Escape};
      bytes_left_q <= 4'd2;
    end else if (exit_due_q) begin
      message_q[39:0] <= {8'(error_i), exit_code_q, ReportExit, Escape};
      bytes_left_q <= 4'd5;
      exit_due_q <= 1'b0;
    end else if (console_valid_i && console_ready_o) begin
      message_q[15:0] <= {Escape, console_i};
      bytes_left_q <= console_i == Escape ? 4'd2 : 4'd1;
    end

    if (!soc_rst_ni) begin
      credits_q  <= '0;
      exited_o   <= 1'b0;
      exit_due_q <= 1'b0;
    end
    if (!rst_ni) bytes_left_q <= '0;
  end

endmodule
