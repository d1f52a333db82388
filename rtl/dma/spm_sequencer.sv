// Plans every transfer, one job at a time, so that no two can race in the block map.
//
// A job reads a set, evaluates it, and commits. Until the commit it has changed nothing, so it can
// simply start again when the core spoils its look, or after a sleep when it lacks something that a
// transfer in flight will give back. A prefetch that would have to sleep is skipped, and a peek
// sleeps by itself.
//
// A fill's address goes out once its victim has left the SRAM, and once no further block can join
// it. The probes of a copy's piece and its transfer run back to back: no fill comes between them,
// even while the transfer sleeps. Or else stores beside the piece could undo its probes forever.
module spm_sequencer
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry = DefaultGeometry,
    localparam int unsigned Ways     = Geometry.ways
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    // Who wants a job, most urgent first.
    input logic     discard_i,
    input address_t discard_offset_i,
    input logic     demand_i,
    input logic     demand_uncached_i,
    input logic     demand_write_i,
    input address_t demand_address_i,
    input logic     maintenance_i,
    input logic     visit_i,
    input logic     visit_by_way_i,
    input address_t visit_address_i,
    input logic     piece_valid_i,
    input piece_t   piece_i,
    input logic     log_valid_i,
    input logic     log_writes_i,
    input address_t log_address_i,
    input logic     prefetch_valid_i,
    input address_t prefetch_address_i,
    input logic     peek_i,
    input address_t peek_address_i,

    // What there is to work with.
    input logic available_i,  // the block map is ready, and both address channels idle
    input way_t direct_ways_i,
    input logic reads_idle_i,
    input logic below_limit_i,
    input logic slot_free_i,
    input logic writes_full_i,
    input logic overlaps_i,
    input logic [Ways-1:0] pending_ways_i,
    input logic read_ends_i,
    input logic write_ends_i,

    output logic                map_read_o,
    output address_t            map_ram_address_o,
    input  logic                map_spoiled_i,
    input  logic                map_outdated_i,
    input  logic     [Ways-1:0] map_hits_i,
    input  logic     [Ways-1:0] map_valid_i,
    input  logic     [Ways-1:0] map_dirty_i,
    output logic     [Ways-1:0] map_candidates_o,
    input  way_t                map_victim_i,
    output way_t                map_way_o,
    input  line_t               map_line_i,

    // The job.
    output job_e     job_o,
    output address_t address_o,
    output logic     evaluates_o,
    output logic     skips_o,      // it turned out to need nothing
    output logic     commits_o,
    output way_t     way_o,        // that it commits to
    output line_t    line_o,       // as it found it there

    // The run of blocks that will be one fill.
    output logic     run_opens_o,
    output address_t fill_address_o,  // of the first beat to arrive of the block being committed
    output logic     run_closes_o,
    output address_t run_start_o,
    output address_t run_last_o
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;

  // Starting at the critical word takes a second burst. A short block gains too little for that
  // when other reads compete for memory.
  localparam int unsigned AlwaysWrapBytes = 128;

  logic asleep_q, peek_asleep_q, locked_q, probed_q, run_open_q, run_grows_q;
  logic wanted, starts, blocked, managed;
  logic unused_direct, unused_registers, unused_inputs;
  job_e job_d;

  assign unused_inputs = ^{piece_i.ends_copy, piece_i.offset};

  // Choosing a job.

  assign wanted = run_open_q || locked_q || discard_i || demand_i || visit_i || piece_valid_i ||
      prefetch_valid_i || log_valid_i || peek_i;

  function automatic logic idle();
    return available_i && !evaluates_o && !commits_o;
  endfunction

  function automatic logic was_demand();
    return job_o == JobMiss || job_o == JobUncached;
  endfunction

  function automatic logic prefetches();
    return prefetch_valid_i && !maintenance_i && !writes_full_i;
  endfunction

  // Whose address a job takes. One multiplexer is smaller than the chain of choices.
  typedef enum logic [2:0] {
    FromPrefetch,
    FromProbe,
    FromDiscard,
    FromDemand,
    FromVisit,
    FromPiece,
    FromLog,
    FromPeek
  } from_e;

  function automatic address_t address_of(from_e from);
    address_t addresses[8];
    addresses[FromPrefetch] = prefetch_address_i;
    addresses[FromProbe] = unit_step(address_o, probed_q ? BlockBytes : 0, SpanBytes);
    addresses[FromDiscard] = discard_offset_i;
    addresses[FromDemand] = demand_address_i;
    addresses[FromVisit] = visit_address_i;
    addresses[FromPiece] = piece_i.first;
    addresses[FromLog] = log_address_i;
    addresses[FromPeek] = peek_address_i;
    return addresses[from];
  endfunction

  always_comb begin
    automatic from_e from = FromPrefetch;

    starts = 1'b0;
    run_closes_o = 1'b0;
    job_d = job_e'('x);
    map_ram_address_o = 'x;
    if (wanted) begin
      starts = 1'b1;
      job_d  = JobPrefetch;
      if (run_open_q) begin
        starts = run_grows_q && prefetches() && !demand_i && !discard_i &&
            same_unit(prefetch_address_i, address_o, SpanBytes) &&
            unit_offset(prefetch_address_i, SpanBytes) == unit_offset(run_last_o, SpanBytes) + 1;
        run_closes_o = idle() && !starts;
      end else if (locked_q) begin
        starts = !asleep_q;
        job_d = probed_q && same_unit(address_o, piece_i.last, BlockBytes) ? JobTransfer : JobProbe;
        from = FromProbe;
      end else if (discard_i) begin
        job_d = JobDiscard;
        from  = FromDiscard;
      end else if (demand_i) begin
        starts = !(asleep_q && was_demand());
        job_d  = demand_uncached_i ? JobUncached : JobMiss;
        from   = FromDemand;
      end else if (asleep_q) begin
        starts = 1'b0;
      end else if (visit_i) begin
        job_d = JobVisit;
        from  = FromVisit;
      end else if (piece_valid_i && (piece_i.outbound ? !writes_full_i : below_limit_i)) begin
        job_d = JobProbe;
        from  = FromPiece;
      end else if (log_valid_i && !maintenance_i && (log_writes_i ? !writes_full_i : below_limit_i))
      begin
        job_d = JobLog;
        from  = FromLog;
      end else if (!(prefetches() && below_limit_i && slot_free_i)) begin
        starts = peek_i && !peek_asleep_q;
        job_d  = JobPeek;
        from   = FromPeek;
      end
      starts &= idle();
    end
    if (starts) map_ram_address_o = address_of(from);
  end

  assign map_read_o = starts;

  // Evaluating it.

  spm_region #(
      .Geometry(Geometry)
  ) u_region (
      .address_i  (address_o),
      .direct_o   (unused_direct),
      .registers_o(unused_registers),
      .managed_o  (managed)
  );

  // The tag comparison comes late in the cycle, so the verdict is formed from masks of ways, and not
  // from the line in the chosen way.
  logic by_way, cannot_fill;
  logic [Ways-1:0] stuck_ways, found_ways;
  way_t named_way;

  function automatic logic fills();
    return job_o == JobMiss || job_o == JobPrefetch;
  endfunction

  function automatic logic uses_map();
    return job_o != JobUncached && job_o != JobTransfer && job_o != JobLog;
  endfunction

  always_comb begin
    map_candidates_o = 'x;
    if (evaluates_o) map_candidates_o = ~pending_ways_i & Ways'(32'hffff_ffff << direct_ways_i);
  end

  always_comb begin
    by_way = 'x;
    cannot_fill = 'x;
    named_way = 'x;
    stuck_ways = 'x;
    found_ways = 'x;
    map_way_o = 'x;
    skips_o = 1'b0;
    blocked = 1'b0;
    if (evaluates_o) begin
      by_way = job_o == JobDiscard || (job_o == JobVisit && visit_by_way_i);
      cannot_fill = map_candidates_o == '0 || overlaps_i;
      named_way = way_t'(unit_offset(address_o, Geometry.size_bytes) / Geometry.way_bytes);
      stuck_ways = writes_full_i ? map_dirty_i : '0;
      found_ways = by_way ? map_valid_i & Ways'(1) << named_way : map_hits_i;

      map_way_o = '0;
      for (int way = 0; way < Ways; way++) begin
        if (map_hits_i[way]) map_way_o |= way_t'(way);
      end
      if (by_way) map_way_o = named_way;
      if (fills()) map_way_o = map_victim_i;

      case (job_o)
        JobMiss: begin
          skips_o = map_hits_i != '0;
          blocked = cannot_fill || !slot_free_i || stuck_ways[32'(map_victim_i)%Ways];
        end
        JobPrefetch: skips_o = map_hits_i != '0 || cannot_fill || !managed;
        JobVisit: begin
          skips_o = found_ways == '0;
          blocked = (found_ways & (pending_ways_i | stuck_ways)) != '0;
        end
        JobProbe: begin
          skips_o = (map_hits_i & (piece_i.outbound ? '1 : map_dirty_i)) == '0;
          blocked = (map_hits_i & (pending_ways_i | stuck_ways)) != '0;
        end
        JobPeek: begin
          skips_o = map_hits_i == '0;
          blocked = (map_hits_i & pending_ways_i) != '0;
        end
        JobLog: blocked = log_writes_i ? writes_full_i : overlaps_i;
        JobUncached: blocked = demand_write_i ? writes_full_i : overlaps_i;
        JobTransfer: blocked = piece_i.outbound ? writes_full_i : overlaps_i;
        default: ;
      endcase
      blocked &= !skips_o;
      if (uses_map() && map_spoiled_i) {skips_o, blocked} = '0;
    end
  end

  // Committing it.

  always_comb begin
    run_opens_o = 1'b0;
    fill_address_o = 'x;
    if (commits_o) begin
      run_opens_o = fills() && !run_open_q;
      fill_address_o = unit_first(address_o, BlockBytes);
      if (job_o == JobMiss && (reads_idle_i || BlockBytes >= AlwaysWrapBytes)) begin
        fill_address_o = unit_first(address_o, Geometry.beat_bytes);
      end
    end
  end

  assign quiet_o = !starts && !run_closes_o && !evaluates_o && !commits_o;

  always_ff @(posedge clk_i) begin
    if (starts) begin
      evaluates_o <= 1'b1;
      asleep_q    <= 1'b0;
      locked_q    <= job_d == JobProbe;
      probed_q    <= 1'b0;
      job_o       <= job_d;
      address_o   <= job_d == JobTransfer ? address_o : map_ram_address_o;
    end

    if (evaluates_o) begin
      evaluates_o <= 1'b0;
      commits_o   <= !skips_o && !blocked && !(uses_map() && (map_spoiled_i || map_outdated_i));
      way_o       <= map_way_o;
      line_o      <= map_line_i;
      probed_q    <= skips_o;
      if (blocked && job_o == JobPeek) begin
        peek_asleep_q <= 1'b1;
      end else if (blocked) begin
        asleep_q <= 1'b1;
        locked_q <= job_o == JobTransfer;
      end
    end

    if (commits_o) begin
      commits_o <= 1'b0;
      probed_q  <= 1'b1;
      if (fills()) begin
        run_open_q  <= 1'b1;
        run_grows_q <= job_o == JobPrefetch;
        run_last_o  <= unit_last(address_o, BlockBytes);
        if (!run_open_q) run_start_o <= fill_address_o;
      end
    end

    if (run_closes_o) run_open_q <= 1'b0;
    if (read_ends_i || write_ends_i) asleep_q <= 1'b0;
    if (read_ends_i || !rst_ni) peek_asleep_q <= 1'b0;

    if (!rst_ni) begin
      evaluates_o <= 1'b0;
      commits_o   <= 1'b0;
      asleep_q    <= 1'b0;
      locked_q    <= 1'b0;
      run_open_q  <= 1'b0;
    end
  end

endmodule
