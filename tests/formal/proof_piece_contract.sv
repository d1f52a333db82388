// What the copy engine and the DMA owe each other. Each side's proof assumes the other's rules.
module proof_piece_contract
  import spm_pkg::*;
#(
    parameter int unsigned SpanBytes = 512
) (
    input logic   clk_i,
    input logic   rst_ni,
    input logic   valid_i,
    input piece_t piece_i,
    input logic   taken_i
);

  logic offered_q;

  always_ff @(posedge clk_i) offered_q <= (valid_i || offered_q) && !taken_i && rst_ni;

  always_comb begin
    if (rst_ni) begin
      TakesWhatWasOffered : assert (!taken_i || offered_q);
      if (valid_i || offered_q) begin
        PieceRunsForward :
        assert (unit_offset(piece_i.first, SpanBytes) <= unit_offset(piece_i.last, SpanBytes));
      end
    end
  end

endmodule
