// A write stays in the tracker until its last burst is answered, and no read overlaps it unnoticed.
module proof_write_tracker
  import spm_pkg::*;
(
    input logic clk_i
);

  localparam geometry_t Geometry = proof_pkg::small_geometry(32, 2);
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned Depth = Geometry.writes;

  logic rst_ni, quiet_o, push_i, ends_copy_i, full_o, empty_o, query_i, query_span_i, overlaps_o;
  logic axi_b_valid_i, retires_o, fails_o, ends_copy_o;
  logic [1:0] axi_b_resp_i;
  write_e kind_i, kind_o;
  address_t first_i, last_i, query_address_i, address_o;

  // Addresses lie in four spans.
  logic [6:0] first, query_address;

  assign {first_i, query_address_i} = {32'(first), 32'(query_address)};

  proof_reset u_reset (.*);

  spm_write_tracker #(.Geometry(Geometry)) u_dut (.*);

  // The solver follows any one write, by the responses that it still needs.
  logic picks, follows_q, is_copy_q, answered_q, ends;
  logic [2:0] bursts, owed_q, needs_q;
  logic [$clog2(Depth):0] count_q;
  logic [6:0] first_q;

  assign bursts = 3'(unit_offset(
      last_i, SpanBytes
  ) / Geometry.burst_bytes + 1) - 3'(unit_offset(
      first_i, SpanBytes
  ) / Geometry.burst_bytes);
  assign ends = follows_q && answered_q && needs_q == 1;

  always_ff @(posedge clk_i) begin
    automatic logic [2:0] owed = owed_q + (push_i ? bursts : '0) - 3'(answered_q);

    answered_q <= axi_b_valid_i;
    owed_q <= owed;
    count_q <= count_q + $bits(count_q)'(push_i) - $bits(count_q)'(retires_o);
    if (follows_q) begin
      {follows_q, needs_q} <= {!ends, needs_q - 3'(answered_q)};
    end else if (push_i && picks) begin
      {follows_q, needs_q, is_copy_q, first_q} <= {1'b1, owed, kind_i == WriteCopy, first};
    end
    if (!rst_ni) {answered_q, owed_q, count_q, follows_q} <= '0;
  end

  logic meets;

  assign meets = same_unit(
      32'(first_q), query_address_i, BlockBytes
  ) || ((is_copy_q || query_span_i) && same_unit(
      32'(first_q), query_address_i, SpanBytes
  ));

  always_comb begin
    if (rst_ni) begin
      AnswersWhatWasSent : assume (!axi_b_valid_i || owed_q > 3'(answered_q));
      if (push_i) begin
        PushesIntoRoom : assume (!full_o);
        RunsForward : assume (unit_offset(first_i, SpanBytes) <= unit_offset(last_i, SpanBytes));
      end
      FullIsExact : assert (full_o == (32'(count_q) == Depth));
      EmptyIsExact : assert (empty_o == (owed_q == '0));
      if (follows_q && query_i && meets) OverlapIsNoticed : assert (overlaps_o);
      if (ends) begin
        RetiresOnTime :
        assert (retires_o && address_o == unit_first(
            32'(first_q), BlockBytes
        ) && (kind_o == WriteCopy) == is_copy_q);
      end
      EndsWhileFull : cover (ends && full_o && owed_q == 3);
      ReadMayPass : cover (follows_q && query_i && !overlaps_o);
    end
  end

endmodule
