// The copy walker keeps its side of proof_piece_contract, for any copy.
module proof_pieces
  import spm_pkg::*;
(
    input logic clk_i
);

  localparam geometry_t Geometry = proof_pkg::small_geometry(64, 4);

  logic rst_ni, quiet_o, copy_valid_i, copy_taken_o, copy_finished_o, refuses_o;
  logic begins_anywhere, piece_valid_o, piece_taken_i, piece_retires_i, piece_ends_copy_i;
  way_t direct_ways_i;
  copy_t copy_i;
  piece_t piece_o;
  address_t refused_address_o;

  proof_induction u_start (.*);

  spm_copy_walker #(.Geometry(Geometry)) u_dut (.*);

  proof_piece_contract #(
      .SpanBytes(Geometry.span_bytes)
  ) u_contract (
      .valid_i(piece_valid_o),
      .piece_i(piece_o),
      .taken_i(piece_taken_i),
      .*
  );

  localparam logic [1:0] Offer = 2'd2;

  logic lemma;

  always_comb begin
    lemma = !u_contract.offered_q;
    if (u_dut.state_q == Offer) lemma = u_dut.first_q <= u_dut.row_last_q;
  end

  always_comb begin
    if (begins_anywhere) RowHadBytesLeft : assume (lemma);
    if (rst_ni) RowHasBytesLeft : assert (lemma);
    if (rst_ni && piece_valid_o) begin
      PieceLiesInOneSpan : assert (same_unit(piece_o.first, piece_o.last, Geometry.span_bytes));
      EndsACopy : cover (piece_taken_i && piece_o.ends_copy && piece_o.first != piece_o.last);
      GoesOn : cover (piece_taken_i && !piece_o.ends_copy && piece_o.outbound);
    end
  end

endmodule
