// lowRISC Ibex in the one configuration whose timing the harness's core follows: RV32IMC, two
// stages, the fast multiplier, no branch-target ALU.
//
// It holds `ibex_core` and not `ibex_top`, whose clock gate is a latch and stops mcycle during
// wfi. Ibex can boot only at byte 0x80 of a 256-byte page, so its first fetch is answered with a
// jump from there to `entry_i`.
//
// A fetch is always granted, and must be answered in the next cycle. The reset is asynchronous.
module spm_soc_core
  import spm_soc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic [31:0] entry_i,
    input logic        irq_timer_i,
    input logic        irq_software_i,

    output logic        instr_req_o,
    output logic [31:0] instr_addr_o,
    input  logic [31:0] instr_rdata_i,
    input  logic        instr_err_i,

    output logic                data_req_o,
    input  logic                data_gnt_i,
    output bus_request_t        data_o,
    input  logic                data_rvalid_i,
    input  logic         [31:0] data_rdata_i,
    input  logic                data_err_i
);

  localparam logic [6:0] OpcodeJal = 7'h6f;

  logic instr_rvalid_q, booted_q;
  logic        boot_backward;
  logic [31:0] boot_jump;

  // jal x0, entry_i[7:0] - 0x80
  assign boot_backward = ~entry_i[7];
  assign boot_jump = {{5{boot_backward}}, entry_i[6:1], {9{boot_backward}}, 5'd0, OpcodeJal};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      instr_rvalid_q <= 1'b0;
      booted_q <= 1'b0;
    end else begin
      instr_rvalid_q <= instr_req_o;
      booted_q <= booted_q | instr_rvalid_q;
    end
  end

  logic [4:0] rf_raddr_a, rf_raddr_b, rf_waddr;
  logic [31:0] rf_rdata_a, rf_rdata_b, rf_wdata;
  logic rf_we;

  logic [ibex_pkg::IC_TAG_SIZE-1:0] no_icache_tags[ibex_pkg::IC_NUM_WAYS];
  logic [ibex_pkg::IC_LINE_SIZE-1:0] no_icache_data[ibex_pkg::IC_NUM_WAYS];

  assign no_icache_tags = '{default: '0};
  assign no_icache_data = '{default: '0};

  // verilator lint_off PINCONNECTEMPTY
  ibex_core #(
      .RV32M(ibex_pkg::RV32MFast),
      .BranchTargetALU(1'b0),
      .WritebackStage(1'b0),
      .BranchPredictor(1'b0),
      .ICache(1'b0)
  ) u_ibex_core (
      .clk_i,
      .rst_ni,
      .hart_id_i('0),
      .boot_addr_i(entry_i),
      .fetch_enable_i(ibex_pkg::IbexMuBiOn),

      .instr_req_o,
      .instr_gnt_i(instr_req_o),
      .instr_addr_o,
      .instr_rvalid_i(instr_rvalid_q),
      .instr_rdata_i(booted_q ? instr_rdata_i : boot_jump),
      .instr_err_i(booted_q & instr_err_i),

      .data_req_o,
      .data_gnt_i,
      .data_addr_o(data_o.addr),
      .data_we_o(data_o.we),
      .data_be_o(data_o.be),
      .data_wdata_o(data_o.wdata),
      .data_rvalid_i,
      .data_rdata_i,
      .data_err_i,

      .rf_raddr_a_o(rf_raddr_a),
      .rf_raddr_b_o(rf_raddr_b),
      .rf_rdata_a_ecc_i(rf_rdata_a),
      .rf_rdata_b_ecc_i(rf_rdata_b),
      .rf_we_wb_o(rf_we),
      .rf_waddr_wb_o(rf_waddr),
      .rf_wdata_wb_ecc_o(rf_wdata),

      .irq_timer_i,
      .irq_software_i,
      .irq_external_i(1'b0),
      .irq_fast_i('0),
      .irq_nm_i(1'b0),
      .debug_req_i(1'b0),

      .ic_tag_rdata_i(no_icache_tags),
      .ic_data_rdata_i(no_icache_data),
      .ic_scr_key_valid_i(1'b0),
      .ic_tag_req_o(),
      .ic_tag_write_o(),
      .ic_tag_addr_o(),
      .ic_tag_wdata_o(),
      .ic_data_req_o(),
      .ic_data_write_o(),
      .ic_data_addr_o(),
      .ic_data_wdata_o(),
      .ic_scr_key_req_o(),
      .dummy_instr_id_o(),
      .dummy_instr_wb_o(),
      .irq_pending_o(),
      .crash_dump_o(),
      .double_fault_seen_o(),
      .alert_minor_o(),
      .alert_major_internal_o(),
      .alert_major_bus_o(),
      .core_busy_o()
  );

  ibex_register_file_fpga u_registers (
      .clk_i,
      .rst_ni,
      .test_en_i(1'b0),
      .dummy_instr_id_i(1'b0),
      .dummy_instr_wb_i(1'b0),
      .raddr_a_i(rf_raddr_a),
      .rdata_a_o(rf_rdata_a),
      .raddr_b_i(rf_raddr_b),
      .rdata_b_o(rf_rdata_b),
      .we_a_i(rf_we),
      .waddr_a_i(rf_waddr),
      .wdata_a_i(rf_wdata),
      .err_o()
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
