`include "rtl/soc/spm_parameters.svh"

// spm_soc as the `soc` engine sees it: with probes into Ibex, and a way to leap over idle cycles.
//
// Whatever feeds logic in the core is registered here, so that Verilator evaluates that logic once
// in a cycle and not again for each change of an input.
module spm_soc_sim
  import spm_pkg::*;
  import spm_soc_pkg::*;
#(
    `SPM_SUBSYSTEM_PARAMETERS,
    `SPM_DEVICE_MAP_PARAMETERS,
    parameter int unsigned TimerDivider = 1
) (
    input logic clk_i,

    // These take effect one cycle later.
    input logic rst_ni,
    input logic run_i,
    input logic boot_req_i,
    input logic [31:0] boot_addr_i,
    input logic [31:0] boot_wdata_i,

    // Memory's answer is due before the clock edge that ends the request.
    output logic instr_req_o,
    output logic [31:0] instr_addr_o,
    input logic [31:0] instr_rdata_i,
    input logic instr_err_i,

    // So are the host's answers.
    input logic [31:0] mailbox_rdata_i,
    input logic uart_rx_valid_i,
    input logic [7:0] uart_rx_data_i,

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

    output logic executing_o,
    output logic retired_o,
    output logic accessing_o,  // an access is outstanding
    output logic stalled_o,  // an access takes longer than a hit
    output logic asleep_o,
    output logic quiet_o,  // of the subsystem
    output logic [10:0] events_o  // enum soc_event of soc_model.h
);

  logic rst_nq, run_q, boot_req_q, instr_err_q;
  logic [31:0] instr_rdata_q;
  bus_request_t boot_q;

  always_ff @(posedge clk_i) begin
    rst_nq <= rst_ni;
    run_q <= run_i;
    boot_req_q <= boot_req_i;
    boot_q <= '{addr: boot_addr_i, we: 1'b1, be: '1, wdata: boot_wdata_i};
    instr_rdata_q <= instr_rdata_i;
    instr_err_q <= instr_err_i;
  end

  // Set by the functions below.
  logic [31:0] entry, stack_limit, watched_address;
  logic first_page_faults;

  logic mailbox_req, uart_tx_valid, uart_rx_ready, exit_valid;
  logic [15:0] exit_code;

  // verilator lint_off PINCONNECTEMPTY
  spm_soc #(`SPM_SUBSYSTEM_ARGUMENTS,
  `SPM_DEVICES_ARGUMENTS
  ) u_soc (
      .rst_ni(rst_nq),
      .run_i(run_q),
      .entry_i(entry),
      .first_page_faults_i(first_page_faults),
      .boot_req_i(boot_req_q),
      .boot_i(boot_q),
      .boot_gnt_o(),
      .boot_rvalid_o(),
      .boot_rdata_o(),
      .boot_err_o(),
      .instr_rdata_i(instr_rdata_q),
      .instr_err_i(instr_err_q),
      .mailbox_req_o(mailbox_req),
      .mailbox_we_o(),
      .mailbox_addr_o(),
      .mailbox_wdata_o(),
      .uart_tx_valid_o(uart_tx_valid),
      .uart_tx_ready_i(1'b1),
      .uart_tx_data_o(),
      .uart_rx_ready_o(uart_rx_ready),
      .exit_valid_o(exit_valid),
      .exit_code_o(exit_code),
      .error_o(),
      .*
  );
  // verilator lint_on PINCONNECTEMPTY

  `define IBEX u_soc.u_core.u_ibex_core
  `define CSRS `IBEX.cs_registers_i
  `define TIMER u_soc.u_devices.u_timer

  localparam logic [19:0] MarkerLowBits = 20'h02013;  // slti x0, x0
  localparam logic [14:0] FenceILowBits = 15'h100f;
  localparam logic [31:0] JumpToItself = 32'h0000_006f;
  localparam logic [4:0] StackPointer = 5'd2;

  logic [31:0] instruction, address, written_mtvec_q;
  logic granted, has_handler_q, watched_store_q, watched_store_done_q;

  assign instruction = `IBEX.instr_rdata_id;
  assign executing_o = `IBEX.instr_valid_id;
  assign address = u_soc.request.addr;
  assign granted = u_soc.req && u_soc.gnt;

  assign retired_o = `IBEX.perf_instr_ret_wb;
  assign accessing_o = !u_soc.spm_gnt;
  assign stalled_o = accessing_o && !u_soc.spm_rvalid;
  assign asleep_o = !`IBEX.ctrl_busy && !`IBEX.irq_pending_o;

  always_ff @(posedge clk_i) begin
    has_handler_q <= run_q && (has_handler_q || (`CSRS.mtvec_en && !`IBEX.csr_mtvec_init));
    if (`CSRS.mtvec_en) written_mtvec_q <= `CSRS.csr_wdata_int;
    if (granted) watched_store_q <= u_soc.request.we && address - watched_address < 8;
    watched_store_done_q <= run_q && watched_store_q && u_soc.rvalid;
  end

  assign events_o = {
    asleep_o || (retired_o && instruction == JumpToItself),
    `IBEX.rf_we_wb && `IBEX.rf_waddr_wb == StackPointer && `IBEX.rf_wdata_wb < stack_limit,
    `IBEX.csr_save_cause,
    executing_o && instruction[14:0] == FenceILowBits,
    retired_o && instruction[19:0] == MarkerLowBits,
    watched_store_done_q,
    exit_valid,
    uart_rx_ready,
    u_soc.u_devices.u_uart.req_i && !u_soc.request.we && address[2] && u_soc.request.be[1],
    uart_tx_valid,
    mailbox_req
  };

  export "DPI-C" function soc_sim_set_up;
  export "DPI-C" function soc_sim_watch;
  export "DPI-C" function soc_sim_probe;
  export "DPI-C" function soc_sim_register;
  export "DPI-C" function soc_sim_zero_counters;
  export "DPI-C" function soc_sim_cycles_to_interrupt;
  export "DPI-C" function soc_sim_leap;

  function automatic void soc_sim_set_up(int unsigned entry_address, bit null_page_faults);
    entry = entry_address;
    first_page_faults = null_page_faults;
  endfunction

  function automatic void soc_sim_watch(int unsigned limit, int unsigned stored);
    stack_limit = limit;
    watched_address = stored;
  endfunction

  // By enum soc_probe of soc_model.h.
  function automatic int unsigned soc_sim_probe(int unsigned probe);
    case (probe)
      0: return `IBEX.pc_id;
      1: return instruction;
      2: return `IBEX.rf_wdata_wb;
      3: return address;
      4: return 32'(u_soc.request.we);
      5: return u_soc.request.wdata;
      6: return `IBEX.lsu_addr_last;
      7: return 32'(exit_code);
      8: return {`IBEX.exc_cause.irq_ext, 26'd0, `IBEX.exc_cause.lower_cause};
      9: return `IBEX.csr_mtval;
      10: return 32'(has_handler_q);
      11: return 32'(asleep_o);
      12: return 32'(`IBEX.csr_mstatus_mie);
      13: return 32'(u_soc.u_devices.uart_tx_data_o);
      14: return written_mtvec_q;
      default: return '0;
    endcase
  endfunction

  function automatic int unsigned soc_sim_register(int unsigned number);
    return number == 0 ? '0 : u_soc.u_core.u_registers.mem[number];
  endfunction

  // Until an enabled interrupt is pending, rounded down; all ones for never.
  function automatic longint unsigned soc_sim_cycles_to_interrupt();
    logic [95:0] cycles;
    if (`IBEX.irq_pending_o) return '0;
    if (!`CSRS.mie_q.irq_timer) return '1;
    cycles = 96'(64'(`TIMER.mtimecmp_q - `TIMER.mtime_q)) * TimerDivider - 96'(`TIMER.phase_q);
    return cycles[95:62] == '0 ? cycles[63:0] : '1;
  endfunction

  function automatic void soc_sim_zero_counters();
    `CSRS.mcycle_counter_i.counter_q = '0;
    `CSRS.minstret_counter_i.counter_q = '0;
    `TIMER.mtime_q = '0;
    `TIMER.phase_q = '0;
  endfunction

  // Only these count while the core and the subsystem both wait.
  function automatic void soc_sim_leap(longint unsigned cycles);
    longint unsigned since_tick;
    since_tick = cycles + 64'(`TIMER.phase_q);
    if (!`CSRS.mcountinhibit[0]) `CSRS.mcycle_counter_i.counter_q += cycles;
    `TIMER.mtime_q += since_tick / 64'(TimerDivider);
    `TIMER.phase_q = $bits(`TIMER.phase_q)'(since_tick % 64'(TimerDivider));
  endfunction

  `undef IBEX
  `undef CSRS
  `undef TIMER

endmodule
