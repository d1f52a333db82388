// The writer and its burst splitter keep AXI's rules together, however the two channels stall.
module proof_writes
  import spm_pkg::*;
#(
    parameter int unsigned SpanBytes     = 64,
    parameter int unsigned MaxBurstBeats = 4
) (
    input logic clk_i
);

  localparam geometry_t Geometry = proof_pkg::small_geometry(SpanBytes, MaxBurstBeats);
  localparam int unsigned BeatBytes = Geometry.beat_bytes;
  localparam int unsigned SpanBursts = SpanBytes / Geometry.burst_bytes;

  logic rst_ni, load_i, peek_i, busy_o, burst_load_i;
  write_e kind_i;
  address_t first_i, last_i, offset_i, burst_first_i, burst_start_i, burst_last_i, sram_offset_o;
  logic [ 3:0] word_strobes_i;
  logic [ 2:0] burst_size_i;
  logic [31:0] word_i;
  logic sram_free_i, sram_read_o, peek_beat_o, log_sent_o;
  logic [8*BeatBytes-1:0] sram_data_i, log_beat_i, axi_r_data_i, axi_w_data_o;
  logic axi_ar_valid_o, axi_ar_ready_i, axi_r_valid_i, axi_r_ready_o, axi_r_last_i;
  logic axi_aw_valid_o, axi_aw_ready_i, axi_w_valid_o, axi_w_ready_i, axi_w_last_o;
  logic axi_b_valid_i, axi_b_ready_o;
  axi_burst_t axi_ar_o, axi_aw_o;
  logic [7:0] axi_r_id_i;
  logic [1:0] axi_r_resp_i;
  logic [BeatBytes-1:0] axi_w_strb_o;

  assign {axi_ar_valid_o, axi_r_valid_i, axi_b_valid_i} = '0;

  proof_reset u_reset (.*);

  spm_writer #(.Geometry(Geometry)) u_writer (.*);

  spm_burst_splitter #(
      .Geometry(Geometry)
  ) u_splitter (
      .load_i (burst_load_i),
      .id_i   ('0),
      .size_i (burst_size_i),
      .first_i(burst_first_i),
      .start_i(burst_start_i),
      .last_i (burst_last_i),
      .valid_o(axi_aw_valid_o),
      .ready_i(axi_aw_ready_i),
      .burst_o(axi_aw_o),
      .*
  );

  proof_transfer_contract #(
      .SpanBytes(SpanBytes),
      .BeatBytes(BeatBytes)
  ) u_transfer (
      .load_i (burst_load_i),
      .busy_i (axi_aw_valid_o),
      .size_i (burst_size_i),
      .first_i(burst_first_i),
      .start_i(burst_start_i),
      .last_i (burst_last_i)
  );

  proof_write_contract #(
      .BeatBytes(BeatBytes)
  ) u_write (
      .busy_i(busy_o),
      .*
  );

  spm_axi_props #(
      .MaxBurstBeats(MaxBurstBeats),
      .Ids          (2),
      .Bursts       (SpanBursts > 2 ? SpanBursts : 2)
  ) u_axi (
      .*
  );

  always_comb begin
    if (rst_ni) begin
      // Without this, a writer that sent too little, or nothing, would break no rule.
      EndsLevel :
      assert (busy_o || axi_aw_valid_o ||
              {u_axi.writes_announced, u_axi.writes_ended, u_axi.beats_written} == '0);
      DataLeads : cover (!busy_o && axi_aw_valid_o && axi_aw_o.len != '0 == MaxBurstBeats > 1);
      AddressLeads : cover (axi_w_valid_o && !axi_aw_valid_o && axi_w_strb_o == 'h3c);
      WritesOneByte : cover (axi_aw_valid_o && axi_aw_o.size == '0 && axi_w_strb_o == 'h80);
    end
  end

endmodule
