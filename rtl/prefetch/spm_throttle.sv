// Decides whether a predictor has earned its next prediction.
//
// Each block that it issues adds to its debt, and each that the core uses pays some back. A predictor
// that is deep in debt gets one chance in sixteen, by which it can earn trust again.
module spm_throttle
  import spm_pkg::*;
#(
    parameter source_e Source = SourceDelta
) (
    input logic clk_i,
    input logic rst_ni,

    input  news_t news_i,
    input  logic  credits_i,  // the predictor is listening to triggers
    input  logic  asks_i,
    output logic  allows_o    // what is being asked
);

  debt_t debt_q;
  logic [3:0] refusals_q;
  logic unused_news;

  assign unused_news = ^news_i;

  always_comb begin
    allows_o = 'x;
    if (asks_i) allows_o = is_trusted(debt_q) || refusals_q == '1;
  end

  always_ff @(posedge clk_i) begin
    if (asks_i) begin
      if (!is_trusted(debt_q)) refusals_q <= refusals_q + 1'b1;
    end
    if (news_i.trigger || news_i.issued) begin
      automatic logic  useful = credits_i && news_i.trigger && news_i.trigger_source == Source;
      automatic logic  issued = news_i.issued && news_i.taken_source == Source;
      automatic debt_t debt = useful ? credited(debt_q) : debt_q;

      debt_q <= issued ? charged(debt, news_i.accuracy) : debt;
    end
    if (!rst_ni) begin
      debt_q     <= '0;
      refusals_q <= '0;
    end
  end

endmodule
