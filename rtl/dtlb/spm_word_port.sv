// Makes the front's own accesses through the core port. The answer is registered, which keeps the
// SRAM's late output away from the walkers' decisions.
module spm_word_port
  import spm_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic         valid_i,
    output word_answer_t word_o,

    output logic        requests_o,
    output logic        waits_o,     // so the port's response is not the core's
    input  logic        rvalid_i,
    input  logic [31:0] rdata_i,
    input  logic        err_i
);

  logic done_q, failed_q;
  logic [31:0] data_q;

  assign requests_o = valid_i && !waits_o && !done_q;
  assign word_o = '{done: done_q, failed: failed_q, data: data_q};

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      done_q <= waits_o && rvalid_i;
      if (requests_o) waits_o <= 1'b1;
      if (waits_o && rvalid_i) begin
        waits_o  <= 1'b0;
        failed_q <= err_i;
        data_q   <= err_i ? '0 : rdata_i;
      end
    end
    if (!rst_ni) begin
      waits_o <= 1'b0;
      done_q  <= 1'b0;
    end
  end

endmodule
