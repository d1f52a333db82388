// Obeys the commands on the serial line: resets the SoC, stores words through its boot port, sets
// the memory's latency and starts the core. From then on, data is console input.
//
// A command is recognized in any state, so the host can always take the board back from a program.
module spm_link_loader
  import spm_link_pkg::*;
  import spm_soc_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic       byte_valid_i,
    input logic [7:0] byte_i,

    output logic        soc_rst_no,
    output logic        run_o,
    output logic [31:0] entry_o,
    output logic [15:0] latency_cycles_o,

    output logic                boot_req_o,
    input  logic                boot_gnt_i,
    output bus_request_t        boot_o,
    input  logic                boot_rvalid_i,
    input  logic         [31:0] boot_rdata_i,
    input  logic                boot_err_i,

    output logic console_valid_o,  // byte_i is for the program

    output logic    status_valid_o,
    input  logic    status_ready_i,
    output status_t status_o
);

  typedef enum logic [1:0] {
    ToMemory,
    ToAddress,
    ToLatency
  } target_e;

  // CRC-16/XMODEM.
  function automatic logic [15:0] next_crc(logic [15:0] crc, logic [7:0] data);
    logic [15:0] next;
    next = crc ^ {data, 8'h00};
    for (int i = 0; i < 8; i++) next = (next << 1) ^ (next[15] ? 16'h1021 : 16'h0000);
    return next;
  endfunction

  logic escaped_q, is_command, is_data, reset;

  assign is_command = byte_valid_i && escaped_q && byte_i != Escape;
  assign is_data = byte_valid_i && escaped_q == (byte_i == Escape);
  assign reset = !rst_ni || (is_command && byte_i == CommandReset);

  target_e target_q;
  logic [1:0] byte_count_q;
  logic [23:0] low_bytes_q;
  logic [31:0] address_q, word_q, word;
  logic [15:0] crc_q;
  logic write_q, busy_q, queried_q, overrun_q, bus_error_q, word_complete;

  assign word = {byte_i, low_bytes_q};
  assign word_complete = is_data && !run_o && byte_count_q == 2'd3;

  assign console_valid_o = is_data && run_o;
  assign entry_o = address_q;
  assign boot_o = '{addr: {address_q[31:2], 2'b00}, we: write_q, be: '1, wdata: word_q};
  assign status_valid_o = queried_q && !busy_q;
  assign status_o = '{
          reserved: '0,
          overrun: overrun_q,
          bus_error: bus_error_q,
          crc: crc_q,
          word: word_q
      };

  always_ff @(posedge clk_i) begin
    soc_rst_no <= !reset;

    if (byte_valid_i) begin
      escaped_q <= !escaped_q && byte_i == Escape;
      crc_q <= next_crc(crc_q, byte_i);
    end

    if (boot_gnt_i) boot_req_o <= 1'b0;
    if (boot_rvalid_i && busy_q) begin
      busy_q <= 1'b0;
      address_q <= address_q + 32'd4;
      bus_error_q <= bus_error_q || boot_err_i;
      if (!write_q) word_q <= boot_rdata_i;
    end
    if (status_valid_o && status_ready_i) queried_q <= 1'b0;

    if (is_data) begin
      low_bytes_q  <= word[31:8];
      byte_count_q <= byte_count_q + 1'b1;
    end

    if (word_complete) begin
      target_q <= ToMemory;
      if (busy_q) begin
        overrun_q <= 1'b1;
      end else if (target_q == ToAddress) begin
        address_q <= word;
      end else if (target_q == ToLatency) begin
        latency_cycles_o <= word[15:0];
      end else begin
        word_q <= word;
        {boot_req_o, busy_q, write_q} <= 3'b111;
      end
    end

    if (is_command) begin
      byte_count_q <= '0;
      case (byte_i)
        CommandAddress: target_q <= ToAddress;
        CommandLatency: target_q <= ToLatency;
        CommandQuery: queried_q <= 1'b1;
        CommandPeek: if (!busy_q && !run_o) {boot_req_o, busy_q, write_q} <= 3'b110;
        CommandGo: if (!busy_q) run_o <= 1'b1;
        default: ;
      endcase
    end

    if (reset) begin
      {escaped_q, run_o, boot_req_o, busy_q, queried_q, overrun_q, bus_error_q} <= '0;
      target_q <= ToMemory;
      byte_count_q <= '0;
      crc_q <= '0;
      latency_cycles_o <= '0;
    end
  end

endmodule
