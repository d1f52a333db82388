`include "rtl/soc/spm_parameters.svh"

// The reference SoC: Ibex with spm_subsystem on its data port, and the devices in front of that.
// Instruction memory, AXI memory and the console's line are outside, so that the `soc` engine and
// the FPGA share all that is inside.
//
// While `run_i` is low the core is held in reset, and the boot port has the data bus, to load a
// program and to set up the subsystem. Raise `run_i` only when no boot access is outstanding, and
// lower it only with `rst_ni`.
module spm_soc
  import spm_pkg::*;
  import spm_soc_pkg::*;
#(
    `SPM_SUBSYSTEM_PARAMETERS,
    `SPM_DEVICE_MAP_PARAMETERS,
    parameter int unsigned TimerDivider = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic run_i,
    input logic [31:0] entry_i,
    input logic first_page_faults_i,

    // OBI.
    input logic boot_req_i,
    output logic boot_gnt_o,
    input bus_request_t boot_i,
    output logic boot_rvalid_o,
    output logic [31:0] boot_rdata_o,
    output logic boot_err_o,

    // Answered in the next cycle.
    output logic instr_req_o,
    output logic [31:0] instr_addr_o,
    input logic [31:0] instr_rdata_i,
    input logic instr_err_i,

    // Whole words, answered in the same cycle.
    output logic mailbox_req_o,
    output logic mailbox_we_o,
    output logic [MailboxAddressBits-1:0] mailbox_addr_o,
    output logic [31:0] mailbox_wdata_o,
    input logic [31:0] mailbox_rdata_i,

    output logic uart_tx_valid_o,
    input logic uart_tx_ready_i,
    output logic [7:0] uart_tx_data_o,
    input logic uart_rx_valid_i,
    output logic uart_rx_ready_o,
    input logic [7:0] uart_rx_data_i,

    output logic exit_valid_o,
    output logic [15:0] exit_code_o,

    output logic axi_ar_valid_o,
    input logic axi_ar_ready_i,
    output axi_burst_t axi_ar_o,
    input logic axi_r_valid_i,
    output logic axi_r_ready_o,
    input logic [7:0] axi_r_id_i,
    input logic [8*BeatBytes-1:0] axi_r_data_i,
    input logic [1:0] axi_r_resp_i,
    input logic axi_r_last_i,
    output logic axi_aw_valid_o,
    input logic axi_aw_ready_i,
    output axi_burst_t axi_aw_o,
    output logic axi_w_valid_o,
    input logic axi_w_ready_i,
    output logic [8*BeatBytes-1:0] axi_w_data_o,
    output logic [BeatBytes-1:0] axi_w_strb_o,
    output logic axi_w_last_o,
    input logic axi_b_valid_i,
    output logic axi_b_ready_o,
    input logic [1:0] axi_b_resp_i,

    // The subsystem's.
    output logic error_o,
    output logic quiet_o
);

  // Ibex resets asynchronously, so its reset comes from a flip-flop of its own.
  logic core_rst_nq;

  always_ff @(posedge clk_i) core_rst_nq <= rst_ni && run_i;

  bus_request_t core_request, request;
  logic core_req, req, gnt, rvalid, err;
  logic [31:0] rdata;
  logic irq_timer, irq_software;

  spm_soc_core u_core (
      .clk_i,
      .rst_ni(core_rst_nq),
      .entry_i,
      .irq_timer_i(irq_timer),
      .irq_software_i(irq_software),
      .instr_req_o,
      .instr_addr_o,
      .instr_rdata_i,
      .instr_err_i,
      .data_req_o(core_req),
      .data_gnt_i(gnt),
      .data_o(core_request),
      .data_rvalid_i(rvalid),
      .data_rdata_i(rdata),
      .data_err_i(err)
  );

  assign req = run_i ? core_req : boot_req_i;
  assign request = run_i ? core_request : boot_i;
  assign boot_gnt_o = gnt;
  assign boot_rvalid_o = rvalid;
  assign boot_rdata_o = rdata;
  assign boot_err_o = err;

  logic device_selected, device_gnt, device_rvalid, device_err;
  logic spm_gnt, spm_rvalid, spm_err;
  logic [31:0] device_rdata, spm_rdata;

  // One access is outstanding at a time, so responses cannot pass each other. The subsystem's
  // grant is high whenever it has none.
  logic bus_free;

  assign bus_free = spm_gnt && !device_rvalid;
  assign gnt = bus_free && device_gnt;
  assign rvalid = device_rvalid || spm_rvalid;
  assign rdata = device_rvalid ? device_rdata : spm_rdata;
  assign err = device_rvalid ? device_err : spm_err;

  assign mailbox_we_o = request.we;
  assign mailbox_addr_o = request.addr[MailboxAddressBits-1:0];
  assign mailbox_wdata_o = request.wdata;

  spm_soc_devices #(
  `SPM_DEVICES_ARGUMENTS
  ) u_devices (
      .clk_i,
      .rst_ni,
      .first_page_faults_i,
      .request_i(request),
      .selected_o(device_selected),
      .req_i(req && device_selected && bus_free),
      .gnt_o(device_gnt),
      .rvalid_o(device_rvalid),
      .rdata_o(device_rdata),
      .err_o(device_err),
      .irq_timer_o(irq_timer),
      .irq_software_o(irq_software),
      .*
  );

  // Ibex has no custom instructions, so firmware uses their registers.
  logic unused_ext_ready, unused_ext_err;
  logic [31:0] unused_ext_result;

  spm_subsystem #(
  `SPM_SUBSYSTEM_ARGUMENTS
  ) u_subsystem (
      .obi_req_i(req && !device_selected && !device_rvalid),
      .obi_gnt_o(spm_gnt),
      .obi_addr_i(request.addr),
      .obi_we_i(request.we),
      .obi_be_i(request.be),
      .obi_wdata_i(request.wdata),
      .obi_rvalid_o(spm_rvalid),
      .obi_rdata_o(spm_rdata),
      .obi_err_o(spm_err),
      .ext_valid_i(1'b0),
      .ext_ready_o(unused_ext_ready),
      .ext_funct3_i('0),
      .ext_rs1_i('0),
      .ext_rs2_i('0),
      .ext_result_o(unused_ext_result),
      .ext_err_o(unused_ext_err),
      .*
  );

endmodule
