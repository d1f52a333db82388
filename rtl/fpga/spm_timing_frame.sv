`include "rtl/soc/spm_parameters.svh"

// spm_subsystem between flip-flops, to measure its clock rate alone. Shift registers bring its
// ports down to two pins, and leave the tools nothing to remove.
module spm_timing_frame
  import spm_pkg::*;
#(
    `SPM_SUBSYSTEM_PARAMETERS,
    localparam int unsigned BeatBits = 8 * BeatBytes
) (
    input  logic clk_i,
    input  logic chain_i,
    output logic chain_o
);

  typedef struct packed {
    logic rst_n, req, we, ar_ready, r_valid, r_last, aw_ready, w_ready, b_valid;
    logic ext_valid;
    logic [2:0] ext_funct3;
    logic [31:0] addr, wdata, ext_rs1, ext_rs2;
    logic [3:0] be;
    logic [7:0] r_id;
    logic [BeatBits-1:0] r_data;
    logic [1:0] r_resp, b_resp;
  } inputs_t;

  typedef struct packed {
    logic gnt, rvalid, err, ar_valid, r_ready, aw_valid, w_valid, w_last, b_ready, error, quiet;
    logic ext_ready, ext_err;
    logic [31:0] rdata, ext_result;
    axi_burst_t ar, aw;
    logic [BeatBits-1:0] w_data;
    logic [BeatBytes-1:0] w_strb;
  } outputs_t;

  inputs_t inputs_q;
  outputs_t outputs, outputs_q;
  logic [$bits(outputs_t)-1:0] signature_q;

  always_ff @(posedge clk_i) begin
    inputs_q <= inputs_t'({inputs_q, chain_i});
    outputs_q <= outputs;
    signature_q <= signature_q >> 1 ^ outputs_q;
  end

  assign chain_o = signature_q[0];

  spm_subsystem #(
  `SPM_SUBSYSTEM_ARGUMENTS
  ) u_subsystem (
      .clk_i,
      .rst_ni(inputs_q.rst_n),
      .obi_req_i(inputs_q.req),
      .obi_gnt_o(outputs.gnt),
      .obi_addr_i(inputs_q.addr),
      .obi_we_i(inputs_q.we),
      .obi_be_i(inputs_q.be),
      .obi_wdata_i(inputs_q.wdata),
      .obi_rvalid_o(outputs.rvalid),
      .obi_rdata_o(outputs.rdata),
      .obi_err_o(outputs.err),
      .ext_valid_i(inputs_q.ext_valid),
      .ext_ready_o(outputs.ext_ready),
      .ext_funct3_i(inputs_q.ext_funct3),
      .ext_rs1_i(inputs_q.ext_rs1),
      .ext_rs2_i(inputs_q.ext_rs2),
      .ext_result_o(outputs.ext_result),
      .ext_err_o(outputs.ext_err),
      .axi_ar_valid_o(outputs.ar_valid),
      .axi_ar_ready_i(inputs_q.ar_ready),
      .axi_ar_o(outputs.ar),
      .axi_r_valid_i(inputs_q.r_valid),
      .axi_r_ready_o(outputs.r_ready),
      .axi_r_id_i(inputs_q.r_id),
      .axi_r_data_i(inputs_q.r_data),
      .axi_r_resp_i(inputs_q.r_resp),
      .axi_r_last_i(inputs_q.r_last),
      .axi_aw_valid_o(outputs.aw_valid),
      .axi_aw_ready_i(inputs_q.aw_ready),
      .axi_aw_o(outputs.aw),
      .axi_w_valid_o(outputs.w_valid),
      .axi_w_ready_i(inputs_q.w_ready),
      .axi_w_data_o(outputs.w_data),
      .axi_w_strb_o(outputs.w_strb),
      .axi_w_last_o(outputs.w_last),
      .axi_b_valid_i(inputs_q.b_valid),
      .axi_b_ready_o(outputs.b_ready),
      .axi_b_resp_i(inputs_q.b_resp),
      .error_o(outputs.error),
      .quiet_o(outputs.quiet)
  );

endmodule
