// Which off-chip blocks the managed ways hold, and the order in which each set's were last used.
//
// The core and the DMA's probe each have a RAM port, and see a set in the cycle after they read it.
// When one writes the set that the other is looking at, the other's look is spoiled, and it reads
// again. The core writes only what changes, so repeated hits disturb nothing.
module spm_block_map
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry = DefaultGeometry,
    localparam int unsigned Ways     = Geometry.ways
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic ready_o,  // every set has been cleared since reset
    output logic quiet_o,

    input logic core_enable_i,
    input address_t core_ram_address_i,
    input address_t core_address_i,
    output logic core_spoiled_o,
    input logic core_decides_i,  // from the hits, which are unknown otherwise
    output logic [Ways-1:0] core_hits_o,
    output source_e core_source_o,  // of the hit, when the core writes it
    output logic [Ways-1:0] core_prefetched_o,  // lines that the core has yet to use
    input logic [Ways-1:0] core_use_i,  // make the hit the most recent, and no longer a prefetch
    input logic [Ways-1:0] core_store_i,  // and dirty
    output logic core_writes_o,  // so the port reads nothing in this cycle

    input  logic                probe_read_i,
    input  address_t            probe_ram_address_i,
    input  address_t            probe_address_i,      // held for a cycle after a write
    output logic                probe_spoiled_o,      // what was read is not to be trusted
    output logic                probe_outdated_o,     // it is, but the core is changing it
    output logic     [Ways-1:0] probe_hits_o,
    output logic     [Ways-1:0] probe_valid_o,
    output logic     [Ways-1:0] probe_dirty_o,
    input  logic     [Ways-1:0] probe_candidates_i,
    output way_t                probe_victim_o,       // an empty candidate, or else the oldest
    input  way_t                probe_way_i,
    output line_t               probe_line_o,         // in that way
    input  logic                probe_write_i,
    input  way_t                probe_write_way_i,
    input  line_t               probe_line_i,
    input  logic                probe_use_i           // make the written way the most recent
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned WayBytes = Geometry.way_bytes;
  localparam int unsigned WayBits = index_bits(Ways);
  localparam int unsigned Sets = WayBytes / BlockBytes;
  localparam int unsigned SetBits = $clog2(Sets);
  localparam int unsigned TagBits = 32 - $clog2(WayBytes);
  localparam int unsigned Pairs = Ways > 1 ? Ways * (Ways - 1) / 2 : 1;

  typedef logic [TagBits-1:0] tag_t;

  typedef struct packed {
    source_e source;
    logic    dirty;
    logic    valid;
    tag_t    tag;
  } entry_t;

  // One bit for each pair of ways: whether the lower was used more recently than the higher.
  typedef logic [Pairs-1:0] order_t;

  // The pairs in which a way is the lower, or the higher.
  function automatic order_t pairs_of(int unsigned way, logic as_lower);
    order_t pairs = '0;
    for (int unsigned higher = 1; higher < Ways; higher++) begin
      for (int unsigned lower = 0; lower < higher; lower++) begin
        pairs[higher*(higher-1)/2+lower] = way == (as_lower ? lower : higher);
      end
    end
    return pairs;
  endfunction

  entry_t core_entries[Ways], probe_entries[Ways];
  order_t lower_pairs[Ways], higher_pairs[Ways];
  entry_t core_entries_d[Ways], probe_entry_d;
  order_t core_order, core_order_d, probe_order, probe_order_d;
  logic core_wrote_q, probe_wrote_q, same_set;
  logic [SetBits:0] cleared_q;
  logic [SetBits-1:0] core_set, probe_set;

  assign ready_o = cleared_q[SetBits];
  assign quiet_o = ready_o && !core_wrote_q && !probe_wrote_q;
  assign core_set = SetBits'(core_ram_address_i / BlockBytes);

  assign same_set = SetBits'((core_address_i ^ probe_address_i) / BlockBytes) == '0;
  assign core_spoiled_o = same_set && (probe_write_i || probe_wrote_q);
  assign probe_spoiled_o = same_set && core_wrote_q;
  assign probe_outdated_o = same_set && core_writes_o;

  always_ff @(posedge clk_i) begin
    core_wrote_q  <= core_writes_o && probe_read_i;
    probe_wrote_q <= probe_write_i;
    if (!ready_o) cleared_q <= cleared_q + 1'b1;
    if (!rst_ni) cleared_q <= '0;
  end

  // The core's side. Each way is worked out by itself, because the tag comparison comes too late in
  // the cycle to choose a way first.

  logic [Ways-1:0] core_writes;
  tag_t core_tag;

  assign core_tag = tag_t'(core_address_i / WayBytes);

  always_comb begin
    core_hits_o = 'x;
    core_prefetched_o = 'x;
    if (core_decides_i) begin
      for (int way = 0; way < Ways; way++) begin
        core_hits_o[way] = {core_entries[way].valid, core_entries[way].tag} == {1'b1, core_tag};
        core_prefetched_o[way] = core_entries[way].source != SourceDemand;
      end
    end
  end

  always_comb begin
    automatic logic [Ways-1:0] dirty = 'x, newest = 'x;

    core_writes = '0;
    if (core_decides_i) begin
      for (int way = 0; way < Ways; way++) begin
        dirty[way]  = core_entries[way].dirty;
        newest[way] = (core_order & (lower_pairs[way] | higher_pairs[way])) == lower_pairs[way];
      end
      core_writes = core_use_i & (~newest | core_prefetched_o | core_store_i & ~dirty);
    end
  end

  assign core_writes_o = core_writes != '0;

  always_comb begin
    core_order_d  = 'x;
    core_source_o = source_e'('x);
    for (int way = 0; way < Ways; way++) core_entries_d[way] = 'x;
    if (core_writes_o) begin
      core_order_d  = core_order;
      core_source_o = SourceDemand;
      for (int way = 0; way < Ways; way++) begin
        if (core_hits_o[way]) core_source_o = source_e'(core_source_o | core_entries[way].source);
        core_order_d |= lower_pairs[way] & {Pairs{core_hits_o[way]}};
        core_order_d &= ~(higher_pairs[way] &{Pairs{core_hits_o[way]}});
        core_entries_d[way] = '{
            source: SourceDemand,
            dirty: core_entries[way].dirty || core_store_i[way],
            valid: 1'b1,
            tag: core_tag
        };
      end
    end
  end

  // The probe's side.

  logic probe_looks_q;

  always_ff @(posedge clk_i) probe_looks_q <= probe_read_i;

  always_comb begin
    automatic logic [Ways-1:0] oldest = probe_candidates_i;

    probe_hits_o   = 'x;
    probe_valid_o  = 'x;
    probe_dirty_o  = 'x;
    probe_victim_o = 'x;
    if (probe_looks_q) begin
      {probe_hits_o, probe_valid_o, probe_dirty_o} = '0;
      probe_victim_o = '0;
      for (int higher = 1; higher < Ways; higher++) begin
        for (int lower = 0; lower < higher; lower++) begin
          if (probe_order[higher*(higher-1)/2+lower]) oldest[lower] &= !probe_candidates_i[higher];
          else oldest[higher] &= !probe_candidates_i[lower];
        end
      end
      for (int way = 0; way < Ways; way++) begin
        if (oldest[way]) probe_victim_o |= way_t'(way);
      end
      for (int way = Ways - 1; way >= 0; way--) begin
        probe_dirty_o[way] = probe_entries[way].dirty;
        if (probe_entries[way].valid) begin
          probe_valid_o[way] = 1'b1;
          probe_hits_o[way]  = probe_entries[way].tag == tag_t'(probe_address_i / WayBytes);
        end else if (probe_candidates_i[way]) begin
          probe_victim_o = way_t'(way);
        end
      end
    end
  end

  always_comb begin
    automatic entry_t entry = 'x;

    probe_line_o = 'x;
    if (probe_looks_q) begin
      entry = probe_entries[32'(probe_way_i)%Ways];
      probe_line_o = '{
          source: entry.source,
          dirty: entry.dirty,
          valid: entry.valid,
          address: {entry.tag, SetBits'(probe_address_i / BlockBytes), $clog2(BlockBytes)'(0)}
      };
    end
  end

  // A way that is not written reads, to no effect: the probe's look ends with its write.
  logic [Ways-1:0] probe_writes;
  logic probe_enables, probe_orders;

  assign probe_enables = probe_read_i || probe_write_i || !ready_o;

  always_comb begin
    probe_set = SetBits'(probe_ram_address_i / BlockBytes);
    probe_writes = '0;
    probe_orders = 1'b0;
    probe_entry_d = '0;
    probe_order_d = '0;
    if (!ready_o) begin
      probe_set = SetBits'(cleared_q);
      probe_writes = '1;
      probe_orders = 1'b1;
    end else if (probe_write_i) begin
      probe_set = SetBits'(probe_address_i / BlockBytes);
      probe_writes = Ways'(1) << probe_write_way_i;
      probe_orders = probe_use_i;
      probe_entry_d = '{
          source: probe_line_i.source,
          dirty: probe_line_i.dirty,
          valid: probe_line_i.valid,
          tag: tag_t'(probe_line_i.address / WayBytes)
      };
      probe_order_d = (probe_order | lower_pairs[WayBits'(probe_write_way_i)]) &
          ~higher_pairs[WayBits'(probe_write_way_i)];
    end
  end

  for (genvar way = 0; way < Ways; way++) begin : gen_ways
    localparam order_t LowerPairs = pairs_of(way, 1'b1);
    localparam order_t HigherPairs = pairs_of(way, 1'b0);

    assign lower_pairs[way]  = LowerPairs;
    assign higher_pairs[way] = HigherPairs;

    spm_ram #(
        .Words   (Sets),
        .LaneBits($bits(entry_t))
    ) u_entries (
        .clk_i,
        .a_enable_i (core_enable_i),
        .a_write_i  (core_writes[way]),
        .a_address_i(core_set),
        .a_data_i   (core_entries_d[way]),
        .a_data_o   (core_entries[way]),
        .b_enable_i (probe_enables),
        .b_write_i  (probe_writes[way]),
        .b_address_i(probe_set),
        .b_data_i   (probe_entry_d),
        .b_data_o   (probe_entries[way])
    );
  end

  spm_ram #(
      .Words   (Sets),
      .LaneBits(Pairs)
  ) u_order (
      .clk_i,
      .a_enable_i (core_enable_i),
      .a_write_i  (core_writes_o),
      .a_address_i(core_set),
      .a_data_i   (core_order_d),
      .a_data_o   (core_order),
      .b_enable_i (probe_enables),
      .b_write_i  (probe_orders),
      .b_address_i(probe_set),
      .b_data_i   (probe_order_d),
      .b_data_o   (probe_order)
  );

endmodule
