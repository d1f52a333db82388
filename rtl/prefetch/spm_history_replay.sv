// Requests the blocks that followed a position of the history log, a little ahead of the core.
//
// Each use of one of them takes it one further and lets it run further ahead. Misses take it further
// too, but wear its confidence down, and with none left the replay ends. Blocks that need no
// fetch also take it further, but only 255 in a row: or else it could circle the log forever.
module spm_history_replay
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic      start_i,
    input  position_t position_i,
    input  logic      trigger_i,
    input  logic      predicted_i,  // it was, or else it is a miss
    input  logic      skipped_i,    // a request needed no fetch
    output logic      doubts_o,

    output logic                        hungry_o,
    output position_t                   fetched_o,    // the position of the next entries to read
    input  logic                        beat_i,
    input  logic      [8*BeatBytes-1:0] beat_data_i,
    input  logic                        fed_i,        // in the cycle after the last of those beats

    output logic     valid_o,
    output address_t address_o,
    input  logic     taken_i
);

  localparam int unsigned Lanes = BeatBytes / 4;
  localparam int unsigned ReadEntries = LogReplayBytes / 4;
  localparam int unsigned Entries = 2 * ReadEntries;
  localparam int unsigned ReadBeats = ReadEntries / Lanes;

  // The core gets through about two entries while the index and the log are being read.
  localparam logic [6:0] PassedEntries = 2;
  localparam logic [3:0] FirstConfidence = 4, DoubtfulConfidence = 2, MostConfidence = 8;
  localparam logic [4:0] FirstDepth = 4, MostDepth = 16;

  logic [8*BeatBytes-1:0] beat;  // that holds the next entry
  logic [$clog2(ReadBeats)-1:0] beat_q;
  logic [6:0] cursor_q;  // the low bits of the next entry's position
  logic [3:0] confidence_q;
  logic [4:0] ahead_q, depth_q;
  logic [7:0] skips_q;  // since the last trigger

  assign doubts_o = confidence_q <= DoubtfulConfidence;

  always_comb begin
    automatic logic signed [6:0] buffered = 'x;

    hungry_o  = 1'b0;
    valid_o   = 1'b0;
    address_o = 'x;
    if (confidence_q != '0) begin
      buffered  = 7'(fetched_o) - cursor_q;
      hungry_o  = buffered <= $signed(7'(ReadEntries / 2));
      valid_o   = buffered > 0 && ahead_q < depth_q && skips_q != '1;
      address_o = 32'(beat >> 32 * (32'(cursor_q) % Lanes));
    end
  end

  function automatic logic [4:0] one_less(logic [4:0] count);
    return count == '0 ? '0 : count - 1'b1;
  endfunction

  spm_table #(
      .Words   (2 * ReadBeats),
      .WordBits(8 * BeatBytes)
  ) u_beats (
      .clk_i,
      .write_i      (beat_i),
      .write_index_i({fetched_o[$clog2(ReadEntries)], beat_q}),
      .word_i       (beat_data_i),
      .read_i       (taken_i || fed_i),
      .read_index_i ($clog2(Entries / Lanes)'((32'(cursor_q) + 32'(taken_i)) / Lanes)),
      .word_o       (beat)
  );

  always_ff @(posedge clk_i) begin
    if (beat_i) beat_q <= beat_q + 1'b1;
    if (fed_i) fetched_o <= fetched_o + position_t'(ReadEntries);
    if (taken_i) cursor_q <= cursor_q + 1'b1;

    if (taken_i || trigger_i || skipped_i) begin
      automatic logic [4:0] raised = ahead_q + 5'(taken_i);
      automatic logic [4:0] ahead = trigger_i ? one_less(raised) : raised;

      ahead_q <= skipped_i ? one_less(ahead) : ahead;
    end

    if (skipped_i && skips_q != '1) skips_q <= skips_q + 1'b1;
    if (trigger_i) begin
      skips_q <= '0;
      if (predicted_i && depth_q != MostDepth) depth_q <= depth_q + 1'b1;
      if (confidence_q != '0) begin
        confidence_q <= !predicted_i ? confidence_q - 1'b1 :
            confidence_q >= MostConfidence - 2 ? MostConfidence : confidence_q + 2;
      end
    end

    if (start_i) begin
      cursor_q     <= 7'(position_i) + PassedEntries;
      fetched_o    <= position_i & ~position_t'(ReadEntries - 1);
      confidence_q <= FirstConfidence;
      depth_q      <= FirstDepth;
      ahead_q      <= '0;
    end

    if (!rst_ni) {beat_q, confidence_q} <= '0;
  end

endmodule
