// Puts the beats of inbound copies into the direct ways, at any alignment.
//
// Each word of the SRAM is cut from two beats, so a piece takes one write more than it has beats.
// For that write, the read channel pauses for a cycle after the piece's last beat. Other beats pass
// through unchanged.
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

    input  logic                   passes_i,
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
    logic                                             ends_copy;
    logic [$clog2(Geometry.size_bytes/BeatBytes)-1:0] first_word;  // in the SRAM
    logic [$clog2(BeatBytes)-1:0]                     shift;
    count_t                                           last_beat;   // counted from the first
    logic [$clog2(BeatBytes)-1:0]                     last_lane;
    address_t                                         first;
  } expected_t;

  expected_t expected, piece;
  count_t received_q;
  logic [BeatBytes-1:0] strobes, carry_strobes_q;
  logic [8*BeatBytes-1:0] carry_q;
  logic unused_full, unused_empty, unused_outbound;

  assign unused_outbound = piece_i.outbound;

  // Worked out here, since at the queue's head it would delay the SRAM's write enables.
  always_comb begin
    expected = 'x;
    if (expect_i) begin
      expected.ends_copy = piece_i.ends_copy;
      {expected.first_word, expected.shift} = $clog2(Geometry.size_bytes)'(piece_i.offset - 1);
      expected.shift = ~expected.shift;
      expected.last_beat = count_t'(unit_offset(piece_i.last, SpanBytes) / BeatBytes);
      expected.last_beat -= count_t'(unit_offset(piece_i.first, SpanBytes) / BeatBytes);
      expected.last_lane = $bits(piece.last_lane)'(piece_i.last);
      expected.first = piece_i.first;
    end
  end

  // No more pieces are expected than reads may be in flight.
  spm_fifo #(
      .Depth (Geometry.reads),
      .item_t(expected_t)
  ) u_pieces (
      .clk_i,
      .rst_ni,
      .store_i(expect_i),
      .push_i (expect_i),
      .item_i (expected),
      .full_o (unused_full),
      .pop_i  (retires_o),
      .head_o (piece),
      .empty_o(unused_empty)
  );

  assign ends_copy_o = piece.ends_copy;
  assign address_o   = piece.first;

  always_comb begin
    automatic address_t shift = 'x;
    automatic logic [8*BeatBytes-1:0] fresh = 'x, merged = 'x;

    pause_o = 1'b0;
    strobes = 'x;
    sram_write_o = '0;
    sram_offset_o = 'x;
    sram_data_o = 'x;
    if (passes_i || beat_i || retires_o) begin
      if (passes_i) begin
        shift = '0;
        fresh = '1;
      end else begin
        shift   = 32'(piece.shift);
        fresh   = ~({8 * BeatBytes{1'b1}} << 8 * shift);
        strobes = '0;
        if (beat_i) begin
          pause_o = received_q == piece.last_beat;
          strobes = BeatBytes'(beat_strobes(received_q == '0, piece.first, pause_o,
                                            32'(piece.last_lane), BeatBytes));
        end
        sram_write_o  = BeatBytes'({strobes, carry_strobes_q} >> shift);
        sram_offset_o = (32'(piece.first_word) + 32'(received_q)) * BeatBytes;
      end

      // Merging the lanes first leaves a rotation, which is smaller than a shift of both beats.
      merged = beat_data_i & fresh | carry_q & ~fresh;
      sram_data_o = (8 * BeatBytes)'({2{merged}} >> 8 * shift);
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
