// A puppet of the subsystem. Its outputs are inputs too, so that a test can break the rules of both
// ends of each bus, under the checkers that bind to it.
module spm_subsystem
  import spm_pkg::*;
#(
    parameter int unsigned BeatBytes     = 8,
    parameter int unsigned MaxBurstBeats = 16
) (
    input logic clk_i,
    input logic rst_ni,

    input logic        obi_req_i,
    input logic        obi_gnt_o,
    input logic [31:0] obi_addr_i,
    input logic        obi_we_i,
    input logic [ 3:0] obi_be_i,
    input logic [31:0] obi_wdata_i,
    input logic        obi_rvalid_o,
    input logic [31:0] obi_rdata_o,
    input logic        obi_err_o,

    input logic        ext_valid_i,
    input logic        ext_ready_o,
    input logic [ 2:0] ext_funct3_i,
    input logic [31:0] ext_rs1_i,
    input logic [31:0] ext_rs2_i,
    input logic [31:0] ext_result_o,
    input logic        ext_err_o,

    input logic                         axi_ar_valid_o,
    input logic                         axi_ar_ready_i,
    input axi_burst_t                   axi_ar_o,
    input logic                         axi_r_valid_i,
    input logic                         axi_r_ready_o,
    input logic       [            7:0] axi_r_id_i,
    input logic       [8*BeatBytes-1:0] axi_r_data_i,
    input logic       [            1:0] axi_r_resp_i,
    input logic                         axi_r_last_i,
    input logic                         axi_aw_valid_o,
    input logic                         axi_aw_ready_i,
    input axi_burst_t                   axi_aw_o,
    input logic                         axi_w_valid_o,
    input logic                         axi_w_ready_i,
    input logic       [8*BeatBytes-1:0] axi_w_data_o,
    input logic       [  BeatBytes-1:0] axi_w_strb_o,
    input logic                         axi_w_last_o,
    input logic                         axi_b_valid_i,
    input logic                         axi_b_ready_o,
    input logic       [            1:0] axi_b_resp_i,

    input logic error_o,
    input logic quiet_o
);

  // Tests see this change while the puppet claims to be quiet.
  logic [7:0] restless_q  /* verilator public_flat_rd */;

  always_ff @(posedge clk_i) restless_q <= restless_q + 8'(error_o);

endmodule
