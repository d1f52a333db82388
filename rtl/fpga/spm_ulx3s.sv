`include "rtl/soc/spm_parameters.svh"

// The reference SoC on the ULX3S board (ECP5-85), with block RAM as its off-chip memory. Programs
// come over the serial line, so a new one needs no new bitstream. The devices are at their default
// addresses.
module spm_ulx3s
  import spm_pkg::*;
  import spm_soc_pkg::*;
  import spm_link_pkg::*;
#(
    `SPM_SUBSYSTEM_PARAMETERS,

    parameter int unsigned MemoryBytes = 262144,
    parameter int unsigned BitCycles = 25  // 1 Mbaud
) (
    input logic clk_i,  // 25 MHz
    input logic button_i,  // resets
    input logic serial_i,
    output logic serial_o,
    output logic [3:0] led_o  // ready, running, exited, subsystem error
);

  localparam logic [MailboxAddressBits-1:0] MailboxMemoryBytes = 'h04;

  // Configuring the FPGA clears these, which gives the first reset.
  logic [3:0] released_q = '0;
  logic rst_n, soc_rst_n;

  always_ff @(posedge clk_i) released_q <= {released_q[2:0], !button_i};

  assign rst_n = released_q[3];

  logic received_valid, send_valid, send_ready;
  logic [7:0] received, send;

  spm_serial_receiver #(
      .BitCycles(BitCycles)
  ) u_receiver (
      .clk_i,
      .rst_ni (rst_n),
      .line_i (serial_i),
      .valid_o(received_valid),
      .data_o (received)
  );

  spm_serial_transmitter #(
      .BitCycles(BitCycles)
  ) u_transmitter (
      .clk_i,
      .rst_ni (rst_n),
      .valid_i(send_valid),
      .ready_o(send_ready),
      .data_i (send),
      .line_o (serial_o)
  );

  logic run, boot_req, boot_gnt, boot_rvalid, boot_err, input_valid, status_valid, status_ready;
  logic [31:0] entry, boot_rdata;
  logic [15:0] latency_cycles;
  bus_request_t boot;
  status_t status;

  spm_link_loader u_loader (
      .clk_i,
      .rst_ni(rst_n),
      .byte_valid_i(received_valid),
      .byte_i(received),
      .soc_rst_no(soc_rst_n),
      .run_o(run),
      .entry_o(entry),
      .latency_cycles_o(latency_cycles),
      .boot_req_o(boot_req),
      .boot_gnt_i(boot_gnt),
      .boot_o(boot),
      .boot_rvalid_i(boot_rvalid),
      .boot_rdata_i(boot_rdata),
      .boot_err_i(boot_err),
      .console_valid_o(input_valid),
      .status_valid_o(status_valid),
      .status_ready_i(status_ready),
      .status_o(status)
  );

  logic input_full, input_empty, input_wanted, input_taken;
  logic [7:0] input_byte;

  assign input_taken = input_wanted && !input_empty;

  spm_fifo #(
      .item_t(logic [7:0]),
      .Depth (InputBytes)
  ) u_input (
      .clk_i,
      .rst_ni (soc_rst_n),
      .store_i(input_valid && !input_full),
      .push_i (input_valid && !input_full),
      .item_i (received),
      .full_o (input_full),
      .pop_i  (input_taken),
      .head_o (input_byte),
      .empty_o(input_empty)
  );

  logic output_valid, output_ready, exit_valid, exited, error;
  logic [ 7:0] output_byte;
  logic [15:0] exit_code;

  spm_link_reporter u_reporter (
      .clk_i,
      .rst_ni(rst_n),
      .soc_rst_ni(soc_rst_n),
      .console_valid_i(output_valid),
      .console_ready_o(output_ready),
      .console_i(output_byte),
      .status_valid_i(status_valid),
      .status_ready_o(status_ready),
      .status_i(status),
      .credit_i(input_taken),
      .exit_valid_i(exit_valid),
      .exit_code_i(exit_code),
      .error_i(error),
      .exited_o(exited),
      .byte_valid_o(send_valid),
      .byte_ready_i(send_ready),
      .byte_o(send)
  );

  assign led_o = {error, exited, run && !exited, rst_n};

  logic [31:0] instr_addr, instr_rdata;
  logic instr_err;
  logic [MailboxAddressBits-1:0] mailbox_addr;
  logic ar_valid, ar_ready, r_valid, r_ready, r_last;
  logic aw_valid, aw_ready, w_valid, w_ready, w_last, b_valid, b_ready;
  axi_burst_t ar, aw;
  logic [7:0] r_id;
  logic [8*BeatBytes-1:0] r_data, w_data;
  logic [BeatBytes-1:0] w_strb;
  logic [1:0] r_resp, b_resp;

  // verilator lint_off PINCONNECTEMPTY
  spm_soc #(
  `SPM_SUBSYSTEM_ARGUMENTS
  ) u_soc (
      .clk_i,
      .rst_ni(soc_rst_n),
      .run_i(run),
      .entry_i(entry),
      .first_page_faults_i(1'b1),

      .boot_req_i(boot_req),
      .boot_gnt_o(boot_gnt),
      .boot_i(boot),
      .boot_rvalid_o(boot_rvalid),
      .boot_rdata_o(boot_rdata),
      .boot_err_o(boot_err),

      .instr_req_o  (),
      .instr_addr_o (instr_addr),
      .instr_rdata_i(instr_rdata),
      .instr_err_i  (instr_err),

      // There is no host: the mailbox tells the runtime the size of memory, and reads 0 elsewhere.
      .mailbox_req_o(),
      .mailbox_we_o(),
      .mailbox_addr_o(mailbox_addr),
      .mailbox_wdata_o(),
      .mailbox_rdata_i(mailbox_addr == MailboxMemoryBytes ? MemoryBytes : '0),

      .uart_tx_valid_o(output_valid),
      .uart_tx_ready_i(output_ready),
      .uart_tx_data_o(output_byte),
      .uart_rx_valid_i(!input_empty),
      .uart_rx_ready_o(input_wanted),
      .uart_rx_data_i(input_byte),
      .exit_valid_o(exit_valid),
      .exit_code_o(exit_code),

      .axi_ar_valid_o(ar_valid),
      .axi_ar_ready_i(ar_ready),
      .axi_ar_o(ar),
      .axi_r_valid_i(r_valid),
      .axi_r_ready_o(r_ready),
      .axi_r_id_i(r_id),
      .axi_r_data_i(r_data),
      .axi_r_resp_i(r_resp),
      .axi_r_last_i(r_last),
      .axi_aw_valid_o(aw_valid),
      .axi_aw_ready_i(aw_ready),
      .axi_aw_o(aw),
      .axi_w_valid_o(w_valid),
      .axi_w_ready_i(w_ready),
      .axi_w_data_o(w_data),
      .axi_w_strb_o(w_strb),
      .axi_w_last_o(w_last),
      .axi_b_valid_i(b_valid),
      .axi_b_ready_o(b_ready),
      .axi_b_resp_i(b_resp),

      .error_o(error),
      .quiet_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  spm_board_memory #(
      .SizeBytes(MemoryBytes),
      .BeatBytes(BeatBytes)
  ) u_memory (
      .clk_i,
      .rst_ni(soc_rst_n),
      .latency_cycles_i(latency_cycles),
      .instr_addr_i(instr_addr),
      .instr_rdata_o(instr_rdata),
      .instr_err_o(instr_err),
      .axi_ar_valid_i(ar_valid),
      .axi_ar_ready_o(ar_ready),
      .axi_ar_i(ar),
      .axi_r_valid_o(r_valid),
      .axi_r_ready_i(r_ready),
      .axi_r_id_o(r_id),
      .axi_r_data_o(r_data),
      .axi_r_resp_o(r_resp),
      .axi_r_last_o(r_last),
      .axi_aw_valid_i(aw_valid),
      .axi_aw_ready_o(aw_ready),
      .axi_aw_i(aw),
      .axi_w_valid_i(w_valid),
      .axi_w_ready_o(w_ready),
      .axi_w_data_i(w_data),
      .axi_w_strb_i(w_strb),
      .axi_w_last_i(w_last),
      .axi_b_valid_o(b_valid),
      .axi_b_ready_i(b_ready),
      .axi_b_resp_o(b_resp)
  );

endmodule
