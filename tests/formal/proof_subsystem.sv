// The subsystem keeps its handshakes, and the contracts that the proofs of its blocks assume.
module proof_subsystem
  import spm_pkg::*;
(
    input logic clk_i
);

  localparam int unsigned Ways = 16;
  localparam int unsigned BeatBytes = 8;
  localparam int unsigned MaxBurstBeats = 4;

  logic rst_ni, error_o, quiet_o;
  logic obi_req_i, obi_gnt_o, obi_we_i, obi_rvalid_o, obi_err_o;
  logic [3:0] obi_be_i;
  logic [31:0] obi_addr_i, obi_wdata_i, obi_rdata_o;
  logic ext_valid_i, ext_ready_o, ext_err_o;
  logic [2:0] ext_funct3_i;
  logic [31:0] ext_rs1_i, ext_rs2_i, ext_result_o;
  logic axi_ar_valid_o, axi_ar_ready_i, axi_r_valid_i, axi_r_ready_o, axi_r_last_i;
  logic axi_aw_valid_o, axi_aw_ready_i, axi_w_valid_o, axi_w_ready_i, axi_w_last_o;
  logic axi_b_valid_i, axi_b_ready_o;
  axi_burst_t axi_ar_o, axi_aw_o;
  logic [7:0] axi_r_id_i;
  logic [1:0] axi_r_resp_i, axi_b_resp_i;
  logic [8*BeatBytes-1:0] axi_r_data_i, axi_w_data_o;
  logic [BeatBytes-1:0] axi_w_strb_o;

  proof_reset u_reset (.*);

  spm_subsystem #(
      .SizeBytes    (1024),
      .BlockBytes   (16),
      .Ways         (Ways),
      .Reads        (2),
      .Writes       (2),
      .CopyQueue    (2),
      .BeatBytes    (BeatBytes),
      .MaxBurstBeats(MaxBurstBeats),
      .CounterBits  (16),
      .CacheableLast(32'h7fff_ffff)
  ) u_dut (
      .*
  );

  spm_obi_props u_obi (.*);
  spm_axi_props #(
      .BeatBytes    (BeatBytes),
      .MaxBurstBeats(MaxBurstBeats),
      .Ids          (8),
      .Bursts       (4)
  ) u_axi (
      .*
  );

  proof_subsystem_contracts #(
      .SpanBytes(1024 / Ways),
      .BeatBytes(BeatBytes)
  ) u_contracts (
      .*
  );

  always_comb begin
    if (rst_ni) begin
      ReadWaits : cover (axi_ar_valid_o && !axi_ar_ready_i && axi_ar_o.len == 3);
      WritesBack : cover (axi_w_valid_o && !axi_w_last_o && !axi_aw_valid_o);
      AnswersWithError : cover (obi_rvalid_o && obi_err_o);
    end
  end

endmodule
