// Collects the blocks that the history log appends, and picks those that enter its index.
//
// One block in four, by a hash of its address, is indexed. A miss on such a block is first looked up,
// when no replay is going well. Whatever finds this module busy goes unrecorded.
module spm_history_recorder
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic     record_i,
    input  address_t address_i,
    output logic     samples_o,
    input  logic     look_up_i,  // the block that is being sampled

    output logic            looks_up_o,
    input  logic            looked_up_i,
    output logic            indexes_o,
    input  logic            indexed_i,
    output address_t        slot_o,       // in the index
    output logic     [31:0] index_word_o, // a tag, and the position after the block's

    output logic                        appends_o,
    input  logic                        appended_i,
    output position_t                   flushed_o,
    input  logic                        sent_i,
    output logic      [8*BeatBytes-1:0] beat_o
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);
  localparam int unsigned Lanes = BeatBytes / 4;
  localparam int unsigned AppendEntries = LogAppendBytes / 4;

  // It holds twice what may wait, so that nothing overwrites the entries that are being sent.
  localparam int unsigned Entries = 4 * AppendEntries;

  typedef logic [31-BlockBits:0] block_t;

  position_t head_q, sample_position_q;
  logic [$clog2(Entries/Lanes)-1:0] sent_q;
  logic [4:0] waiting;
  block_t block;
  address_t sample_q;
  logic records;

  assign block = block_t'(address_i >> BlockBits);
  assign waiting = 5'(head_q - flushed_o);
  assign appends_o = 32'(waiting) >= AppendEntries;
  assign slot_o = sample_q / 4;
  assign index_word_o = {10'(sample_q >> 8 ^ sample_q >> 18), sample_position_q};

  always_comb begin
    {records, samples_o} = '0;
    if (record_i) begin
      records = 32'(waiting) != 2 * AppendEntries;
      samples_o = records && !indexes_o &&
          (block[1:0] ^ block[4:3] ^ block[7:6] ^ block[10:9]) == '0;
    end
  end

  logic reads;
  logic [$bits(sent_q)-1:0] read_index;

  assign reads = appended_i || sent_i;

  always_comb begin
    read_index = 'x;
    if (reads) read_index = sent_i ? sent_q + 1'b1 : sent_q;
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    block_t sent_block;

    assign beat_o[32*lane+:32] = 32'(sent_block) << BlockBits;

    spm_table #(
        .Words   (Entries / Lanes),
        .WordBits($bits(block_t))
    ) u_blocks (
        .clk_i,
        .write_i      (records && 32'(head_q) % Lanes == lane),
        .write_index_i($bits(sent_q)'(32'(head_q) / Lanes)),
        .word_i       (block),
        .read_i       (reads),
        .read_index_i (read_index),
        .word_o       (sent_block)
    );
  end

  always_ff @(posedge clk_i) begin
    if (records) head_q <= head_q + 1'b1;
    if (appended_i) flushed_o <= flushed_o + position_t'(AppendEntries);
    if (sent_i) sent_q <= sent_q + 1'b1;
    if (looked_up_i) looks_up_o <= 1'b0;
    if (indexed_i) indexes_o <= 1'b0;
    if (samples_o) begin
      looks_up_o        <= look_up_i;
      indexes_o         <= 1'b1;
      sample_q          <= 32'(block);
      sample_position_q <= head_q + 1'b1;
    end
    if (!rst_ni) {head_q, flushed_o, sent_q, looks_up_o, indexes_o} <= '0;
  end

endmodule
