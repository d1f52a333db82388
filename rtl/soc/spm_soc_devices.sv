// What sits in front of the subsystem: console, timer, exit register, host mailbox and the faulting
// first page.
//
// Each claims the 4 KiB page around it, where any other address is a bus error. `selected_o` says
// that `request_i` is for such a page. A granted access is answered in the next cycle, like a hit.
module spm_soc_devices
  import spm_soc_pkg::*;
#(
    parameter logic        [31:0] MailboxBase     = 32'h4100_1000,
    parameter logic        [31:0] UartBase        = 32'h4100_2000,
    parameter logic        [31:0] ExitAddress     = 32'h4100_3000,
    parameter logic        [31:0] MsipAddress     = 32'h4101_0000,
    parameter logic        [31:0] MtimecmpAddress = 32'h4101_4000,
    parameter logic        [31:0] MtimeAddress    = 32'h4101_bff8,
    parameter int unsigned        TimerDivider    = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic first_page_faults_i,

    input  bus_request_t        request_i,
    output logic                selected_o,
    input  logic                req_i,
    output logic                gnt_o,
    output logic                rvalid_o,
    output logic         [31:0] rdata_o,
    output logic                err_o,

    output logic irq_timer_o,
    output logic irq_software_o,

    output logic       uart_tx_valid_o,
    input  logic       uart_tx_ready_i,
    output logic [7:0] uart_tx_data_o,
    input  logic       uart_rx_valid_i,
    output logic       uart_rx_ready_o,
    input  logic [7:0] uart_rx_data_i,

    output logic        mailbox_req_o,
    input  logic [31:0] mailbox_rdata_i,

    output logic        exit_valid_o,
    output logic [15:0] exit_code_o
);

  localparam int unsigned PageBits = 12;

  // The low half of a store to the exit register, as in QEMU's `virt`.
  localparam logic [15:0] ExitPass = 16'h5555;
  localparam logic [15:0] ExitFail = 16'h3333;

  function automatic logic in_page_of(logic [31:0] address);
    return request_i.addr >> PageBits == address >> PageBits;
  endfunction

  logic at_mailbox, at_uart, at_exit, at_msip, at_mtimecmp, at_mtime, faults;

  assign at_mailbox = request_i.addr[31:MailboxAddressBits] == MailboxBase[31:MailboxAddressBits];
  assign at_uart = request_i.addr[31:3] == UartBase[31:3];
  assign at_exit = request_i.addr[31:2] == ExitAddress[31:2];
  assign at_msip = request_i.addr[31:2] == MsipAddress[31:2];
  assign at_mtimecmp = request_i.addr[31:3] == MtimecmpAddress[31:3];
  assign at_mtime = request_i.addr[31:3] == MtimeAddress[31:3];

  always_comb begin
    selected_o = first_page_faults_i && in_page_of('0);
    selected_o |= in_page_of(MailboxBase) | in_page_of(UartBase) | in_page_of(ExitAddress);
    selected_o |= in_page_of(MsipAddress) | in_page_of(MtimecmpAddress) | in_page_of(MtimeAddress);
  end

  assign faults = at_mailbox ? request_i.be != '1 :
      !(at_uart || at_exit || at_msip || at_mtimecmp || at_mtime);

  logic unused_byte_address;
  assign unused_byte_address = ^request_i.addr[1:0];

  logic uart_gnt;
  logic [31:0] uart_rdata, timer_rdata;

  spm_soc_uart u_uart (
      .clk_i,
      .rst_ni,
      .req_i(req_i && at_uart),
      .gnt_o(uart_gnt),
      .high_i(request_i.addr[2]),
      .we_i(request_i.we),
      .be_i(request_i.be),
      .wdata_i(request_i.wdata),
      .rdata_o(uart_rdata),
      .tx_valid_o(uart_tx_valid_o),
      .tx_ready_i(uart_tx_ready_i),
      .tx_data_o(uart_tx_data_o),
      .rx_valid_i(uart_rx_valid_i),
      .rx_ready_o(uart_rx_ready_o),
      .rx_data_i(uart_rx_data_i)
  );

  spm_soc_timer #(
      .Divider(TimerDivider)
  ) u_timer (
      .clk_i,
      .rst_ni,
      .write_i(req_i && request_i.we && (at_mtimecmp || at_mtime)),
      .compare_i(at_mtimecmp),
      .high_i(request_i.addr[2]),
      .be_i(request_i.be),
      .wdata_i(request_i.wdata),
      .rdata_o(timer_rdata),
      .irq_o(irq_timer_o)
  );

  logic [31:0] exit_word;

  assign exit_word = merge_bytes('0, request_i.wdata, request_i.be);
  assign exit_valid_o = req_i && request_i.we && at_exit &&
      (exit_word[15:0] == ExitPass || exit_word[15:0] == ExitFail);
  assign exit_code_o = exit_word[15:0] == ExitPass ? '0 : exit_word[31:16];

  assign mailbox_req_o = req_i && at_mailbox && !faults;
  assign gnt_o = !at_uart || uart_gnt;

  always_ff @(posedge clk_i) begin
    rvalid_o <= rst_ni && req_i && gnt_o;
    if (req_i) begin
      err_o <= faults;
      if (at_mailbox) rdata_o <= mailbox_rdata_i;
      else if (at_uart) rdata_o <= uart_rdata;
      else if (at_mtimecmp || at_mtime) rdata_o <= timer_rdata;
      else rdata_o <= 32'(at_msip && irq_software_o);
    end

    if (!rst_ni) irq_software_o <= 1'b0;
    else if (req_i && request_i.we && request_i.be[0] && at_msip)
      irq_software_o <= request_i.wdata[0];
  end

endmodule
