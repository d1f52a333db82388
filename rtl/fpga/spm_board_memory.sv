// Block RAM that stands in for DRAM: an AXI4 subordinate for spm_subsystem, with the latency set at
// run time. The RAM's second port is the core's single-cycle instruction memory.
//
// A read's first beat comes `latency_cycles_i` after its address (2 at least), and a write's
// response that long after its last beat. Reads are answered in order. The two directions share
// one RAM port, and a written beat waits for a cycle without a read. Other addresses give DECERR.
module spm_board_memory
  import spm_pkg::*;
#(
    parameter logic [31:0] Base = 32'h8000_0000,
    parameter int unsigned SizeBytes = 262144,
    parameter int unsigned BeatBytes = 8,
    parameter int unsigned Outstanding = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [15:0] latency_cycles_i,

    input logic [31:0] instr_addr_i,
    output logic [31:0] instr_rdata_o,
    output logic instr_err_o,

    input logic axi_ar_valid_i,
    output logic axi_ar_ready_o,
    input axi_burst_t axi_ar_i,
    output logic axi_r_valid_o,
    input logic axi_r_ready_i,
    output logic [7:0] axi_r_id_o,
    output logic [8*BeatBytes-1:0] axi_r_data_o,
    output logic [1:0] axi_r_resp_o,
    output logic axi_r_last_o,
    input logic axi_aw_valid_i,
    output logic axi_aw_ready_o,
    input axi_burst_t axi_aw_i,
    input logic axi_w_valid_i,
    output logic axi_w_ready_o,
    input logic [8*BeatBytes-1:0] axi_w_data_i,
    input logic [BeatBytes-1:0] axi_w_strb_i,
    input logic axi_w_last_i,
    output logic axi_b_valid_o,
    input logic axi_b_ready_i,
    output logic [1:0] axi_b_resp_o
);

  localparam int unsigned AddressBits = $clog2(SizeBytes);
  localparam int unsigned LaneBits = $clog2(BeatBytes);
  localparam int unsigned TimeBits = 18;
  localparam logic [1:0] Okay = 2'b00;
  localparam logic [1:0] DecodeError = 2'b11;

  typedef logic [AddressBits-LaneBits-1:0] row_t;
  typedef logic [TimeBits-1:0] time_t;

  typedef struct packed {
    time_t due;
    logic [7:0] id;
    logic [7:0] len;
    row_t row;
    logic outside;
  } read_t;

  typedef struct packed {
    time_t due;
    logic  outside;
  } response_t;

  function automatic logic is_outside(logic [31:0] address);
    return address >> AddressBits != Base >> AddressBits;
  endfunction

  function automatic row_t row_of(logic [31:0] address);
    return row_t'(address >> LaneBits);
  endfunction

  // Times wrap around, so their difference tells which is first.
  function automatic logic has_come(time_t due, time_t now);
    return $signed(now - due) >= 0;
  endfunction

  time_t now_q, due;

  assign due = now_q + time_t'(latency_cycles_i);

  always_ff @(posedge clk_i) now_q <= rst_ni ? now_q + 1'b1 : '0;

  // Reads. The RAM is read one cycle before a beat is offered.

  read_t new_read, read;
  logic reads_full, reads_empty, reading, reading_last;
  logic [7:0] beats_read_q;

  assign new_read = '{
          due: due - 1'b1,
          id: axi_ar_i.id,
          len: axi_ar_i.len,
          row: row_of(axi_ar_i.addr),
          outside: is_outside(axi_ar_i.addr)
      };
  assign axi_ar_ready_o = !reads_full;
  assign reading = !reads_empty && has_come(read.due, now_q) && (!axi_r_valid_o || axi_r_ready_i);
  assign reading_last = beats_read_q == read.len;

  spm_fifo #(
      .item_t(read_t),
      .Depth (Outstanding)
  ) u_reads (
      .clk_i,
      .rst_ni,
      .store_i(axi_ar_valid_i && axi_ar_ready_o),
      .push_i (axi_ar_valid_i && axi_ar_ready_o),
      .item_i (new_read),
      .full_o (reads_full),
      .pop_i  (reading && reading_last),
      .head_o (read),
      .empty_o(reads_empty)
  );

  always_ff @(posedge clk_i) begin
    axi_r_valid_o <= reading || (axi_r_valid_o && !axi_r_ready_i);
    if (reading) begin
      axi_r_id_o   <= read.id;
      axi_r_resp_o <= read.outside ? DecodeError : Okay;
      axi_r_last_o <= reading_last;
      beats_read_q <= reading_last ? '0 : beats_read_q + 1'b1;
    end
    if (!rst_ni) begin
      axi_r_valid_o <= 1'b0;
      beats_read_q  <= '0;
    end
  end

  // Writes. A burst's address is accepted with its first beat.

  response_t response;
  logic responses_full, responses_empty, in_burst_q, write_outside, write_outside_q, writing;
  row_t write_row, write_row_q;

  assign write_row = in_burst_q ? write_row_q : row_of(axi_aw_i.addr);
  assign write_outside = in_burst_q ? write_outside_q : is_outside(axi_aw_i.addr);
  assign axi_w_ready_o = (in_burst_q || axi_aw_valid_i) && !reading && !responses_full;
  assign writing = axi_w_valid_i && axi_w_ready_o;
  assign axi_aw_ready_o = writing && !in_burst_q;
  assign axi_b_valid_o = !responses_empty && has_come(response.due, now_q);
  assign axi_b_resp_o = response.outside ? DecodeError : Okay;

  spm_fifo #(
      .item_t(response_t),
      .Depth (Outstanding)
  ) u_responses (
      .clk_i,
      .rst_ni,
      .store_i(writing && axi_w_last_i),
      .push_i (writing && axi_w_last_i),
      .item_i ({due, write_outside}),
      .full_o (responses_full),
      .pop_i  (axi_b_valid_o && axi_b_ready_i),
      .head_o (response),
      .empty_o(responses_empty)
  );

  always_ff @(posedge clk_i) begin
    if (writing) begin
      in_burst_q <= !axi_w_last_i;
      write_row_q <= write_row + 1'b1;
      write_outside_q <= write_outside;
    end
    if (!rst_ni) in_burst_q <= 1'b0;
  end

  // A narrow burst has one beat, and every write has ID 0.
  logic unused_burst_fields;
  assign unused_burst_fields = ^{axi_ar_i, axi_aw_i};

  logic [8*BeatBytes-1:0] instr_beat;
  logic [LaneBits-1:0] instr_lane_q;
  logic [BeatBytes-1:0] write_lanes;

  assign write_lanes = writing && !write_outside ? axi_w_strb_i : '0;

  spm_ram #(
      .Words(SizeBytes / BeatBytes),
      .Lanes(BeatBytes)
  ) u_ram (
      .clk_i,
      .a_enable_i(1'b1),
      .a_write_i('0),
      .a_address_i(row_of(instr_addr_i)),
      .a_data_i('0),
      .a_data_o(instr_beat),
      .b_enable_i(reading || write_lanes != '0),
      .b_write_i(write_lanes),
      .b_address_i(reading ? read.row + row_t'(beats_read_q) : write_row),
      .b_data_i(axi_w_data_i),
      .b_data_o(axi_r_data_o)
  );

  assign instr_rdata_o = instr_beat[32*(32'(instr_lane_q)/4)+:32];

  always_ff @(posedge clk_i) begin
    instr_lane_q <= instr_addr_i[LaneBits-1:0];
    instr_err_o  <= is_outside(instr_addr_i);
  end

endmodule
