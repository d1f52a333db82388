// Takes each beat from the R channel into a register, and sends it where its ID says: to a fill's
// place in the SRAM, to the copy receiver, to the core, or to the history log.
//
// RREADY never waits for a write, so a memory that serves one request at a time cannot deadlock.
module spm_read_channel
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    parameter  bit          HasCopies = 1'b1,
    localparam int unsigned BeatBytes = Geometry.beat_bytes,
    localparam int unsigned SlotBits  = $clog2(Geometry.reads)
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  logic                   axi_r_valid_i,
    output logic                   axi_r_ready_o,
    input  logic [            7:0] axi_r_id_i,
    input  logic [8*BeatBytes-1:0] axi_r_data_i,
    input  logic [            1:0] axi_r_resp_i,

    output logic                    failed_o,
    output logic                    fill_o,
    output logic     [SlotBits-1:0] fill_slot_o,
    input  address_t                fill_offset_i,

    output logic            uncached_o,
    input  address_t        uncached_address_i,
    output logic     [31:0] uncached_data_o,

    output logic log_o,
    output logic [8*BeatBytes-1:0] data_o,

    input  logic     expect_piece_i,
    input  piece_t   piece_i,
    output logic     copy_o,
    output logic     piece_retires_o,
    output logic     piece_ends_copy_o,
    output address_t piece_address_o,

    output logic                       sram_busy_o,
    output logic     [  BeatBytes-1:0] sram_write_o,
    output address_t                   sram_offset_o,
    output logic     [8*BeatBytes-1:0] sram_data_o
);

  logic valid_q, pause;
  logic wrote_q;  // a waiting core reads the SRAM again, and may get what was just written
  logic [SlotBits+1:0] id_q;
  logic [8*BeatBytes-1:0] data_q;
  logic [BeatBytes-1:0] copy_write;
  address_t copy_offset;
  logic unused_id;

  assign unused_id = ^axi_r_id_i;
  assign axi_r_ready_o = !pause;

  always_ff @(posedge clk_i) begin
    valid_q <= axi_r_valid_i && axi_r_ready_o && rst_ni;
    wrote_q <= sram_busy_o;
    if (axi_r_valid_i) begin
      id_q     <= axi_r_id_i[SlotBits+1:0];
      data_q   <= axi_r_data_i;
      failed_o <= axi_r_resp_i >= 2'b10;
    end
  end

  // IDs below Reads are the fill slots'. Copies, the core and the history log have the next three.
  assign fill_o = valid_q && 32'(id_q) < Geometry.reads;
  assign copy_o = valid_q && 32'(id_q) == Geometry.reads;
  assign uncached_o = valid_q && 32'(id_q) == Geometry.reads + 1;
  assign log_o = valid_q && 32'(id_q) == Geometry.reads + 2;
  assign data_o = data_q;
  assign fill_slot_o = id_q[SlotBits-1:0];
  assign uncached_data_o = 32'(data_q >> 8 * (uncached_address_i & (BeatBytes - 4)));

  assign sram_busy_o = valid_q || piece_retires_o;
  assign sram_write_o = fill_o ? '1 : copy_write;
  assign sram_offset_o = fill_o ? fill_offset_i : copy_offset;
  assign quiet_o = !sram_busy_o && !wrote_q;

  if (HasCopies) begin : gen_copies
    spm_copy_receiver #(
        .Geometry(Geometry)
    ) u_receiver (
        .clk_i,
        .rst_ni,
        .expect_i     (expect_piece_i),
        .piece_i,
        .passes_i     (fill_o),
        .beat_i       (copy_o),
        .beat_data_i  (data_q),
        .pause_o      (pause),
        .sram_write_o (copy_write),
        .sram_offset_o(copy_offset),
        .sram_data_o,
        .retires_o    (piece_retires_o),
        .ends_copy_o  (piece_ends_copy_o),
        .address_o    (piece_address_o)
    );
  end else begin : gen_no_copies
    logic unused_piece;

    assign unused_piece = ^{expect_piece_i, piece_i};
    assign sram_data_o = data_q;
    assign {pause, copy_write, copy_offset} = '0;
    assign {piece_retires_o, piece_ends_copy_o, piece_address_o} = '0;
  end

endmodule
