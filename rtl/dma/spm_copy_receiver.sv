// Puts the beats of inbound copies into the direct ways, at any alignment.
//
// Each word of the SRAM is cut from two beats, so a piece takes one write more than it has beats.
// For that write, the read channel pauses for a cycle after the piece's last beat.
module spm_copy_receiver
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input logic clk_i,
    input logic rst_ni,

    input logic   expect_i,
    input piece_t piece_i,

    input  logic                   beat_i,
    input  logic [8*BeatBytes-1:0] beat_data_i,
    output logic                   pause_o,

    output logic     [  BeatBytes-1:0] sram_write_o,
    output address_t                   sram_offset_o,
    output logic     [8*BeatBytes-1:0] sram_data_o,

    // The oldest piece.
    output logic     retires_o,    // with its last write
    output logic     ends_copy_o,
    output address_t address_o
);

  localparam int unsigned SpanBytes = Geometry.span_bytes;

  typedef logic [$clog2(SpanBytes/BeatBytes):0] count_t;

  typedef struct packed {
    logic                                   ends_copy;
    logic [$clog2(Geometry.size_bytes)-1:0] offset;
    count_t                                 last_beat;  // counted from the first
    logic [$clog2(BeatBytes)-1:0]           last_lane;
    address_t                               first;
  } expected_t;

  expected_t piece;
  count_t last_beat;
  count_t received_q;
  logic [BeatBytes-1:0] strobes, carry_strobes_q;
  logic [8*BeatBytes-1:0] carry_q;
  logic unused_full, unused_empty, unused_outbound;

  assign unused_outbound = piece_i.outbound;

  // Worked out here, since at the queue's head it would delay the SRAM's write enables.
  always_comb begin
    last_beat = 'x;
    if (expect_i) begin
      last_beat = count_t'(unit_offset(piece_i.last, SpanBytes) / BeatBytes);
      last_beat -= count_t'(unit_offset(piece_i.first, SpanBytes) / BeatBytes);
    end
  end

  // No more pieces are expected than reads may be in flight.
  spm_fifo #(
      .Depth (Geometry.reads),
      .item_t(expected_t)
  ) u_pieces (
      .clk_i,
      .rst_ni,
      .push_i(expect_i),
      .item_i({
        piece_i.ends_copy,
        $bits(piece.offset)'(piece_i.offset),
        last_beat,
        $bits(piece.last_lane)'(piece_i.last),
        piece_i.first
      }),
      .full_o(unused_full),
      .pop_i(retires_o),
      .head_o(piece),
      .empty_o(unused_empty)
  );

  assign ends_copy_o = piece.ends_copy;
  assign address_o   = piece.first;

  always_comb begin
    automatic address_t shift = 'x;

    pause_o = 1'b0;
    strobes = 'x;
    sram_write_o = '0;
    sram_offset_o = 'x;
    sram_data_o = 'x;
    if (beat_i || retires_o) begin
      shift   = unit_offset(-32'(piece.offset), BeatBytes);
      strobes = '0;
      if (beat_i) begin
        pause_o = received_q == piece.last_beat;
        strobes = BeatBytes'(
            beat_strobes(received_q == '0, piece.first, pause_o, 32'(piece.last_lane), BeatBytes));
      end
      sram_write_o  = BeatBytes'({strobes, carry_strobes_q} >> shift);
      sram_offset_o = 32'(piece.offset) - 1 + received_q * BeatBytes;
      sram_data_o   = (8 * BeatBytes)'({beat_data_i, carry_q} >> 8 * shift);
    end
  end

  always_ff @(posedge clk_i) begin
    retires_o <= pause_o;
    if (beat_i) begin
      received_q      <= received_q + 1'b1;
      carry_q         <= beat_data_i;
      carry_strobes_q <= strobes;
    end
    if (retires_o || !rst_ni) begin
      retires_o       <= 1'b0;
      received_q      <= '0;
      carry_strobes_q <= '0;
    end
  end

endmodule
