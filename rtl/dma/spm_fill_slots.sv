// The fills in flight, one for each AXI read ID: where their beats go, and what has yet to arrive.
//
// A slot fills a run of consecutive blocks in one span. The block map names a block from the moment
// its fill is planned, so whoever finds one there asks here whether it is still pending. A beat
// stops being pending two cycles after it is written, when a read of the SRAM that began after the
// write can have been answered.
//
// After a failed beat, its block and the later ones stay pending until they have been discarded.
module spm_fill_slots
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry = DefaultGeometry,
    localparam int unsigned Ways     = Geometry.ways,
    localparam int unsigned SlotBits = $clog2(Geometry.reads)
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    output logic                    free_o,
    output logic     [SlotBits-1:0] newest_o,        // the slot that was opened last
    input  logic                    add_i,           // a block joins the newest slot
    input  logic                    open_i,          // or a free one
    input  address_t                address_i,       // of the block's first beat to arrive
    input  way_t                    way_i,
    output logic                    settles_o,       // a slot becomes free, or its failed fill ends
    output logic                    ends_o,          // the last beat of a slot has come
    output logic                    block_arrives_o, // or of a block

    input logic beat_i,
    input logic [SlotBits-1:0] beat_slot_i,
    input logic beat_failed_i,
    output address_t offset_o,  // in the SRAM, of the beat or else of a block to discard

    input  logic                core_decides_i,
    input  address_t            core_address_i,
    output logic     [Ways-1:0] core_pending_o,
    output logic     [Ways-1:0] core_failed_o,
    input  logic                probe_i,
    input  address_t            probe_address_i,
    output logic     [Ways-1:0] probe_pending_o,

    output logic discard_o,
    input  logic job_starts_i,  // which may be to discard one, and then comes with no beat
    input  logic discarded_i
);

  localparam int unsigned Slots = Geometry.reads;
  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned WayBytes = Geometry.way_bytes;
  localparam int unsigned BeatBytes = Geometry.beat_bytes;
  localparam int unsigned SpanBlocks = SpanBytes / BlockBytes;
  localparam int unsigned WayBits = index_bits(Ways);

  typedef logic [SlotBits-1:0] slot_t;
  typedef logic [index_bits(SpanBlocks)-1:0] block_t;  // in the span
  typedef logic [$clog2(BlockBytes/BeatBytes)-1:0] beat_t;  // in the block

  function automatic block_t block_of(address_t address);
    return block_t'(unit_offset(address, SpanBytes) / BlockBytes);
  endfunction

  function automatic address_t span_of(address_t address);
    return unit_offset(unit_first(address, SpanBytes), WayBytes);
  endfunction

  function automatic slot_t lowest(logic [Slots-1:0] slots);
    slot_t found = '0;
    for (int slot = Slots - 1; slot >= 0; slot--) begin
      if (slots[slot]) found = slot_t'(slot);
    end
    return found;
  endfunction

  logic [Slots-1:0] busy_q, failed_q, ended_q;
  address_t span_q[Slots];  // as an offset in a way
  block_t first_q[Slots], last_q[Slots];  // the blocks that are pending
  block_t current_q[Slots];  // the one that is arriving after a failed beat; else it is the first
  beat_t start_q[Slots], arrived_q[Slots];  // where its beats began, and how many have come

  // A word holds one block's way in every slot, so that a search of the slots is one read.
  (* ram_style = "distributed" *) logic [Slots-1:0][WayBits-1:0] ways_q[2**$bits(block_t)];

  function automatic logic [WayBits-1:0] way_of(slot_t slot, block_t block);
    logic [Slots*WayBits-1:0] ways = ways_q[block];
    return ways[slot*WayBits+:WayBits];
  endfunction

  function automatic logic covers(slot_t slot, address_t address);
    return busy_q[slot] && span_q[slot] == span_of(address) && block_of(address) >= first_q[slot] &&
        block_of(address) <= last_q[slot];
  endfunction

  // The ways in which the beat at an address has yet to arrive, among some slots.
  function automatic logic [Ways-1:0] pending_ways(address_t address, logic [Slots-1:0] slots);
    logic [Ways-1:0] ways = '0;
    for (int slot = 0; slot < Slots; slot++) begin
      if (slots[slot]) begin
        if (covers(slot_t'(slot), address)) begin
          if (failed_q[slot] || block_of(
                  address
              ) != first_q[slot] ||
                  beat_t'(beat_t'(address / BeatBytes) - start_q[slot]) >= arrived_q[slot]) begin
            ways[way_of(slot_t'(slot), block_of(address))] = 1'b1;
          end
        end
      end
    end
    return ways;
  endfunction

  always_comb begin
    core_pending_o = 'x;
    core_failed_o  = 'x;
    if (core_decides_i) begin
      core_pending_o = '0;
      core_failed_o  = '0;
      if (busy_q != '0) core_pending_o = pending_ways(core_address_i, busy_q);
      if (failed_q != '0) core_failed_o = pending_ways(core_address_i, failed_q);
    end
  end

  always_comb begin
    probe_pending_o = 'x;
    if (probe_i) begin
      probe_pending_o = '0;
      for (int slot = 0; slot < Slots; slot++) begin
        if (covers(slot_t'(slot), probe_address_i)) begin
          probe_pending_o[way_of(slot_t'(slot), block_of(probe_address_i))] = 1'b1;
        end
      end
    end
  end

  // A beat is written in one cycle, and its slot learns of it in the next.

  logic written_q, written_failed_q, written_last_q;
  slot_t chosen, written_slot_q, discard_slot_q;
  block_t block, next_block_q, after_discard_q;
  beat_t arrived, next_arrived_q;
  logic ends_run, discard_ends_run_q, discards_last;

  always_comb begin
    {chosen, block, arrived, ends_run} = 'x;
    offset_o = 'x;
    if (beat_i || discard_o) begin
      chosen  = beat_i ? beat_slot_i : lowest(ended_q);
      block   = beat_i && failed_q[chosen] ? current_q[chosen] : first_q[chosen];
      arrived = arrived_q[chosen];
      if (beat_i && written_q && written_slot_q == chosen) begin
        block   = next_block_q;
        arrived = next_arrived_q;
      end
      ends_run = block == last_q[chosen];
      offset_o = way_of(chosen, block) * WayBytes | span_q[chosen] | unit_offset(
          block * BlockBytes, SpanBytes) | beat_t'(start_q[chosen] + arrived) * BeatBytes;
    end
  end

  assign discards_last = discarded_i && discard_ends_run_q;
  assign block_arrives_o = written_q && next_arrived_q == '0;
  assign ends_o = written_q && written_last_q;
  assign settles_o = ends_o || discards_last;
  assign discard_o = ended_q != '0;
  assign free_o = busy_q != '1;
  assign quiet_o = !written_q;

  always_ff @(posedge clk_i) begin
    written_q <= beat_i;
    if (beat_i) begin
      written_slot_q   <= beat_slot_i;
      written_failed_q <= beat_failed_i;
      written_last_q   <= arrived == '1 && ends_run;
      next_arrived_q   <= arrived + 1'b1;
      next_block_q     <= block + block_t'(arrived == '1);
    end

    if (written_q) begin
      current_q[written_slot_q] <= next_block_q;
      arrived_q[written_slot_q] <= next_arrived_q;
      if (written_failed_q || failed_q[written_slot_q]) begin
        failed_q[written_slot_q] <= 1'b1;
        ended_q[written_slot_q]  <= written_last_q;
      end else begin
        first_q[written_slot_q] <= next_block_q;
        busy_q[written_slot_q]  <= !written_last_q;
      end
    end

    if (add_i) begin
      automatic slot_t added = open_i ? lowest(~busy_q) : newest_o;

      newest_o <= added;
      last_q[added] <= block_of(address_i);
      ways_q[block_of(address_i)][added] <= WayBits'(32'(way_i) % Ways);
      if (open_i) begin
        busy_q[added]    <= 1'b1;
        span_q[added]    <= span_of(address_i);
        first_q[added]   <= block_of(address_i);
        start_q[added]   <= beat_t'(address_i / BeatBytes);
        arrived_q[added] <= '0;
      end
    end

    if (discard_o) begin
      if (job_starts_i) begin
        discard_slot_q <= chosen;
        after_discard_q <= block + 1'b1;
        discard_ends_run_q <= ends_run;
      end
    end
    if (discarded_i) begin
      first_q[discard_slot_q] <= after_discard_q;
      if (discards_last) begin
        busy_q[discard_slot_q]   <= 1'b0;
        failed_q[discard_slot_q] <= 1'b0;
        ended_q[discard_slot_q]  <= 1'b0;
      end
    end

    if (!rst_ni) begin
      written_q <= 1'b0;
      busy_q    <= '0;
      failed_q  <= '0;
      ended_q   <= '0;
    end
  end

endmodule
