// Sends one write's beats: a block or a piece of a copy from the SRAM, a single word, or entries of
// the history log. A peek reads the SRAM in the same way, and sends nothing.
//
// There is no write buffer. A beat is read from the SRAM, waits in the RAM's output, and moves to
// the W register. A copy reads one word more than it sends, and each beat is cut from two of them.
module spm_writer
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic            load_i,          // only while not busy
    input  logic            peek_i,
    input  write_e          kind_i,
    input  address_t        first_i,
    input  address_t        last_i,
    input  address_t        offset_i,        // in the SRAM, of lane 0 of the first beat
    input  logic     [ 3:0] word_strobes_i,
    input  logic     [31:0] word_i,
    output logic            busy_o,

    input  logic                       sram_free_i,
    output logic                       sram_read_o,
    output address_t                   sram_offset_o,
    input  logic     [8*BeatBytes-1:0] sram_data_i,

    output logic peek_beat_o,
    input logic [8*BeatBytes-1:0] log_beat_i,
    output logic log_sent_o,

    output logic                   axi_w_valid_o,
    input  logic                   axi_w_ready_i,
    output logic [8*BeatBytes-1:0] axi_w_data_o,
    output logic [  BeatBytes-1:0] axi_w_strb_o,
    output logic                   axi_w_last_o
);

  localparam int unsigned SpanBytes = Geometry.span_bytes;

  typedef logic [8*BeatBytes-1:0] beat_t;

  logic [$clog2(SpanBytes/BeatBytes)+1:0] unread_q;
  logic staged_q;  // the RAM's output holds a word
  logic copy_q, log_q, peek_q, priming_q, first_beat_q, moves, loads_word;
  beat_t carry_q;
  address_t next_q, last_q;  // offsets in the span

  assign busy_o = unread_q != '0 || staged_q || axi_w_valid_o;
  assign peek_beat_o = staged_q && peek_q;
  assign log_sent_o = moves && log_q;

  always_comb begin
    moves = 1'b0;
    sram_read_o = 1'b0;
    if (busy_o) begin
      moves = staged_q && (!axi_w_valid_o || axi_w_ready_i);
      sram_read_o = unread_q != '0 && sram_free_i && (!staged_q || moves);
    end
  end

  always_comb begin
    loads_word = 1'b0;
    if (load_i) loads_word = kind_i == WriteUncached || kind_i == WriteLogWord;
  end

  // Merging the lanes first leaves a rotation, which is smaller than a shift of both words. Its last
  // step shares a multiplexer with the other sources.
  always_ff @(posedge clk_i) begin
    if (loads_word || moves) begin
      automatic address_t shift = copy_q ? unit_offset(sram_offset_o, BeatBytes) : '0;
      automatic beat_t carried = copy_q ? {8 * BeatBytes{1'b1}} << 8 * shift : '0;
      automatic beat_t merged = carry_q & carried | sram_data_i & ~carried;
      automatic beat_t even = beat_t'({2{merged}} >> 8 * unit_first(shift, 2));
      automatic beat_t odd = {even[7:0], even[8*BeatBytes-1:8]};
      automatic logic second = loads_word || (!log_q && shift[0]);

      if (loads_word || log_q) axi_w_data_o <= second ? {BeatBytes / 4{word_i}} : log_beat_i;
      else axi_w_data_o <= second ? odd : even;
    end
  end

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      if (loads_word) begin
        axi_w_valid_o <= 1'b1;
        axi_w_strb_o <= BeatBytes'(word_strobes_i) << unit_offset(
            unit_first(first_i, 4), BeatBytes
        );
        axi_w_last_o <= 1'b1;
      end else begin
        unread_q <= $bits(unread_q)
            '(unit_offset(last_i, SpanBytes) / BeatBytes -
              unit_offset(first_i, SpanBytes) / BeatBytes + (kind_i == WriteCopy ? 2 : 1));
      end
      copy_q        <= kind_i == WriteCopy;
      log_q         <= kind_i == WriteLogBurst;
      peek_q        <= peek_i;
      priming_q     <= kind_i == WriteCopy;
      first_beat_q  <= 1'b1;
      next_q        <= unit_offset(first_i, SpanBytes);
      last_q        <= unit_offset(last_i, SpanBytes);
      sram_offset_o <= unit_offset(offset_i, Geometry.size_bytes);
    end else if (busy_o) begin
      if (axi_w_ready_i) axi_w_valid_o <= 1'b0;

      if (moves) begin
        staged_q  <= 1'b0;
        priming_q <= 1'b0;
        carry_q   <= sram_data_i;
        if (!priming_q && !peek_q) begin
          automatic logic last_beat = same_unit(next_q, last_q, BeatBytes);

          axi_w_valid_o <= 1'b1;
          axi_w_strb_o <= BeatBytes'(beat_strobes(
              first_beat_q, next_q, last_beat, last_q, BeatBytes
          ));
          axi_w_last_o <= last_beat || unit_last(
              next_q, BeatBytes
          ) == unit_last(
              next_q, Geometry.burst_bytes
          );
          first_beat_q <= 1'b0;
          next_q <= unit_offset(next_q + BeatBytes, SpanBytes);
        end
      end

      if (sram_read_o) begin
        staged_q      <= 1'b1;
        unread_q      <= unread_q - 1'b1;
        sram_offset_o <= unit_offset(sram_offset_o + BeatBytes, Geometry.size_bytes);
      end
    end

    if (!rst_ni) begin
      unread_q      <= '0;
      staged_q      <= 1'b0;
      axi_w_valid_o <= 1'b0;
    end
  end

endmodule
