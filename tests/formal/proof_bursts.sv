// The bursts of a transfer are legal, begin at its start, and have each of its beats exactly once.
module proof_bursts
  import spm_pkg::*;
#(
    parameter int unsigned SpanBytes     = 128,
    parameter int unsigned MaxBurstBeats = 4
) (
    input logic clk_i
);

  localparam geometry_t Geometry = proof_pkg::small_geometry(SpanBytes, MaxBurstBeats);
  localparam int unsigned BeatBytes = Geometry.beat_bytes;

  typedef logic [$clog2(SpanBytes/BeatBytes)-1:0] beat_t;

  logic rst_ni, load_i, valid_o, ready_i;
  logic [7:0] id_i;
  logic [2:0] size_i;
  address_t first_i, start_i, last_i;
  axi_burst_t burst_o;

  proof_reset u_reset (.*);

  spm_burst_splitter #(.Geometry(Geometry)) u_dut (.*);

  proof_transfer_contract #(
      .SpanBytes(SpanBytes),
      .BeatBytes(BeatBytes)
  ) u_contract (
      .busy_i(valid_o),
      .*
  );

  logic axi_r_valid_i, axi_r_ready_o, axi_r_last_i, axi_aw_valid_o, axi_aw_ready_i;
  logic axi_w_valid_o, axi_w_ready_i, axi_w_last_o, axi_b_valid_i, axi_b_ready_o;
  axi_burst_t axi_aw_o;
  logic [7:0] axi_r_id_i;
  logic [1:0] axi_r_resp_i;
  logic [8*BeatBytes-1:0] axi_r_data_i, axi_w_data_o;
  logic [BeatBytes-1:0] axi_w_strb_o;

  assign {axi_r_valid_i, axi_aw_valid_o, axi_w_valid_o, axi_b_valid_i} = '0;

  spm_axi_props #(
      .MaxBurstBeats(MaxBurstBeats),
      .Ids          (2),
      .Bursts       (2)
  ) u_axi (
      .axi_ar_valid_o(valid_o),
      .axi_ar_ready_i(ready_i),
      .axi_ar_o      (burst_o),
      .*
  );

  function automatic beat_t beat_of(address_t address);
    return beat_t'(address / BeatBytes);
  endfunction

  // With each transfer, the solver picks any one beat of the span.
  beat_t beat, beat_q;
  logic owed_q, begins_q, has_beat;
  logic [8:0] last_beat;
  logic [7:0] id_q;
  logic [2:0] size_q;
  address_t start_q;

  assign last_beat = 9'(beat_of(burst_o.addr)) + 9'(burst_o.len);
  assign has_beat  = beat_q >= beat_of(burst_o.addr) && 9'(beat_q) <= last_beat;

  always_ff @(posedge clk_i) begin
    if (valid_o && ready_i) begin
      begins_q <= 1'b0;
      if (has_beat) owed_q <= 1'b0;
    end
    if (load_i) begin
      owed_q <= beat >= beat_of(first_i) && beat <= beat_of(last_i);
      {begins_q, beat_q, id_q, size_q, start_q} <= {1'b1, beat, id_i, size_i, start_i};
    end
    if (!rst_ni) {owed_q, begins_q} <= '0;
  end

  always_comb begin
    if (rst_ni) begin
      NoBeatIsLost : assert (valid_o || !owed_q);
      if (valid_o) begin
        NoBeatIsExtra : assert (owed_q || !has_beat);
        StaysInSpan :
        assert (same_unit(burst_o.addr, start_q, SpanBytes) && last_beat <= 9'(beat_t'('1)));
        BeginsAtStart : assert (!begins_q || burst_o.addr == start_q);
        KeepsIdAndSize : assert (burst_o.id == id_q && burst_o.size == size_q);
        Wraps : cover (has_beat && beat_q < beat_of(start_q));
        IsNarrow : cover (burst_o.size == '0);
        IsLongest : cover (32'(burst_o.len) + 1 == MaxBurstBeats || beat_t'(burst_o.len) == '1);
      end
    end
  end

endmodule
