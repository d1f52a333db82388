// The one back end that moves everything: fills, write-backs, prefetches, copies, uncached
// accesses and the predictors' own data. The sequencer decides, and the other parts carry out
// what it commits to.
module spm_dma
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    parameter  bit          HasCopies = 1'b1,
    localparam int unsigned Ways      = Geometry.ways,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  way_t              direct_ways_i,
    input  logic        [5:0] read_limit_i,
    output dma_events_t       events_o,
    output dma_faults_t       faults_o,

    input  logic                core_decides_i,
    input  address_t            core_address_i,
    input  logic                core_write_i,
    input  logic     [     3:0] core_byte_enable_i,
    input  logic     [    31:0] core_data_i,
    output logic     [Ways-1:0] core_pending_o,
    output logic     [Ways-1:0] core_failed_o,
    input  logic                demand_i,
    input  logic                demand_uncached_i,
    output logic                demand_found_o,
    output logic                demand_issued_o,
    output logic                uncached_done_o,
    output logic                uncached_failed_o,
    output logic     [    31:0] uncached_data_o,

    input  logic     maintenance_i,
    input  logic     visit_i,
    input  logic     visit_by_way_i,
    input  address_t visit_address_i,
    output logic     visited_o,
    output address_t visit_found_o,
    input  logic     visit_clean_i,
    input  logic     visit_drop_i,
    output logic     writes_idle_o,

    input  logic   piece_valid_i,
    input  piece_t piece_i,
    output logic   piece_taken_o,
    output logic   piece_retires_o,
    output logic   piece_ends_copy_o,

    input  logic           prefetch_valid_i,
    input  source_e        prefetch_source_i,
    input  address_t       prefetch_address_i,
    output logic           prefetch_skipped_o,
    input  logic     [6:0] block_limit_i,

    input  logic     peek_i,
    input  address_t peek_address_i,
    output logic     peek_misses_o,
    output logic     peek_beat_o,     // on `sram_data_i`

    input  logic                       log_valid_i,
    input  log_job_e                   log_job_i,
    input  address_t                   log_address_i,
    output logic                       log_taken_o,
    input  logic     [           31:0] log_word_i,
    input  logic     [8*BeatBytes-1:0] log_beat_i,
    output logic                       log_sent_o,
    output logic                       log_received_o,
    output logic     [8*BeatBytes-1:0] log_data_o,
    input  logic                       log_read_ends_i,

    input  logic                map_ready_i,
    output logic                map_read_o,
    output address_t            map_ram_address_o,
    output address_t            map_address_o,
    input  logic                map_spoiled_i,
    input  logic                map_outdated_i,
    input  logic     [Ways-1:0] map_hits_i,
    input  logic     [Ways-1:0] map_valid_i,
    input  logic     [Ways-1:0] map_dirty_i,
    output logic     [Ways-1:0] map_candidates_o,
    input  way_t                map_victim_i,
    output way_t                map_way_o,
    input  line_t               map_line_i,
    output logic                map_write_o,
    output way_t                map_write_way_o,
    output line_t               map_line_o,
    output logic                map_use_o,

    output logic                       sram_read_o,
    output address_t                   sram_read_offset_o,
    input  logic     [8*BeatBytes-1:0] sram_data_i,
    output logic     [  BeatBytes-1:0] sram_write_o,
    output address_t                   sram_write_offset_o,
    output logic     [8*BeatBytes-1:0] sram_data_o,

    output logic                         axi_ar_valid_o,
    input  logic                         axi_ar_ready_i,
    output axi_burst_t                   axi_ar_o,
    input  logic                         axi_r_valid_i,
    output logic                         axi_r_ready_o,
    input  logic       [            7:0] axi_r_id_i,
    input  logic       [8*BeatBytes-1:0] axi_r_data_i,
    input  logic       [            1:0] axi_r_resp_i,
    output logic                         axi_aw_valid_o,
    input  logic                         axi_aw_ready_i,
    output axi_burst_t                   axi_aw_o,
    output logic                         axi_w_valid_o,
    input  logic                         axi_w_ready_i,
    output logic       [8*BeatBytes-1:0] axi_w_data_o,
    output logic       [  BeatBytes-1:0] axi_w_strb_o,
    output logic                         axi_w_last_o,
    input  logic                         axi_b_valid_i,
    input  logic       [            1:0] axi_b_resp_i
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned SlotBits = $clog2(Geometry.reads);

  job_e  job;
  line_t found;
  write_e write_kind, oldest_write_kind;
  address_t fill_address, run_start, run_last, slot_offset;
  address_t first, last, offset, oldest_write_address, oldest_piece_address;
  logic evaluates, skips, commits, run_opens, run_closes, fills, reads, writes;
  logic slot_free, slot_settles, slot_ends, discard, writer_busy, sram_busy, writes_full, overlaps;
  logic fill_beat, copy_beat, uncached_beat, beat_failed, read_piece_retires, read_piece_ends_copy;
  logic write_retires, write_fails, write_ends_copy, sequencer_quiet, slots_quiet, reads_quiet;
  logic tracker_quiet, log_writes, block_arrives, peeks, read_begins, read_ends;
  logic [10:0] flying_blocks_q;
  logic [2:0] size;
  logic [Ways-1:0] pending_ways;
  logic [SlotBits-1:0] newest_slot, beat_slot;
  logic [SlotBits+1:0] flying_reads_q;

  spm_sequencer #(
      .Geometry(Geometry)
  ) u_sequencer (
      .quiet_o(sequencer_quiet),
      .discard_i(discard),
      .discard_offset_i(slot_offset),
      .demand_write_i(core_write_i),
      .demand_address_i(core_address_i),
      .available_i(map_ready_i && !axi_ar_valid_o && !axi_aw_valid_o && !writer_busy &&
                   !(discard && fill_beat)),
      .reads_idle_i(flying_reads_q == '0),
      .below_limit_i(7'(flying_reads_q) < 7'(read_limit_i)),
      .slot_free_i(slot_free),
      .writes_full_i(writes_full),
      .overlaps_i(overlaps),
      .pending_ways_i(pending_ways),
      .log_writes_i(log_writes),
      .prefetch_valid_i(prefetch_valid_i &&
                        (block_limit_i == '0 || flying_blocks_q < 11'(block_limit_i))),
      .read_ends_i(slot_settles || read_piece_retires || log_read_ends_i),
      .write_ends_i(write_retires),
      .job_o(job),
      .address_o(map_address_o),
      .evaluates_o(evaluates),
      .skips_o(skips),
      .commits_o(commits),
      .way_o(map_write_way_o),
      .line_o(found),
      .run_opens_o(run_opens),
      .fill_address_o(fill_address),
      .run_closes_o(run_closes),
      .run_start_o(run_start),
      .run_last_o(run_last),
      .*
  );

  address_t burst_first;
  logic expects_piece, discards;

  assign map_use_o  = fills;
  assign log_writes = log_job_i == LogAppend || log_job_i == LogIndex;

  spm_commit #(
      .Geometry(Geometry)
  ) u_commit (
      .commits_i(commits),
      .job_i(job),
      .address_i(map_address_o),
      .way_i(map_write_way_o),
      .found_i(found),
      .log_writes_i(log_writes),
      .fills_o(fills),
      .discards_o(discards),
      .peeks_o(peeks),
      .reads_o(reads),
      .writes_o(writes),
      .expects_piece_o(expects_piece),
      .write_kind_o(write_kind),
      .size_o(size),
      .first_o(first),
      .burst_first_o(burst_first),
      .last_o(last),
      .offset_o(offset),
      .*
  );

  always_comb begin
    {demand_found_o, prefetch_skipped_o, peek_misses_o, visited_o} = '0;
    if (skips || commits) begin
      demand_found_o = skips && job == JobMiss;
      prefetch_skipped_o = skips && job == JobPrefetch;
      peek_misses_o = skips && job == JobPeek;
      visited_o = job == JobVisit;
    end
  end

  assign visit_found_o = found.address;

  // Reads. Each lies in the span of the latest job's address.

  address_t read_first, read_start, read_last;
  logic [7:0] read_id;

  always_comb begin
    read_id = 'x;
    read_first = 'x;
    read_start = 'x;
    read_last = 'x;
    if (commits) begin
      read_id = 8'(Geometry.reads) + {6'd0, job == JobLog, job == JobUncached};
      read_first = burst_first;
      read_start = in_unit(map_address_o, burst_first, SpanBytes);
      read_last = last;
    end else if (run_closes) begin
      read_id = 8'(newest_slot);
      read_first = unit_first(run_start, BlockBytes);
      read_start = in_unit(map_address_o, run_start, SpanBytes);
      read_last = run_last;
    end
  end

  spm_burst_splitter #(
      .Geometry(Geometry)
  ) u_read_bursts (
      .clk_i,
      .rst_ni,
      .load_i (reads || run_closes),
      .id_i   (read_id),
      .size_i (size),
      .first_i(read_first),
      .start_i(read_start),
      .last_i (read_last),
      .valid_o(axi_ar_valid_o),
      .ready_i(axi_ar_ready_i),
      .burst_o(axi_ar_o)
  );

  spm_fill_slots #(
      .Geometry(Geometry)
  ) u_slots (
      .quiet_o        (slots_quiet),
      .free_o         (slot_free),
      .newest_o       (newest_slot),
      .add_i          (fills),
      .open_i         (run_opens),
      .address_i      (fill_address),
      .way_i          (map_write_way_o),
      .settles_o      (slot_settles),
      .ends_o         (slot_ends),
      .block_arrives_o(block_arrives),
      .beat_i         (fill_beat),
      .beat_slot_i    (beat_slot),
      .beat_failed_i  (beat_failed),
      .offset_o       (slot_offset),
      .probe_i        (evaluates),
      .probe_address_i(map_address_o),
      .probe_pending_o(pending_ways),
      .discard_o      (discard),
      .job_starts_i   (map_read_o),
      .discarded_i    (discards),
      .*
  );

  spm_read_channel #(
      .Geometry (Geometry),
      .HasCopies(HasCopies)
  ) u_read_channel (
      .quiet_o           (reads_quiet),
      .failed_o          (beat_failed),
      .fill_o            (fill_beat),
      .fill_slot_o       (beat_slot),
      .fill_offset_i     (slot_offset),
      .uncached_o        (uncached_beat),
      .uncached_address_i(core_address_i),
      .log_o             (log_received_o),
      .data_o            (log_data_o),
      .expect_piece_i    (expects_piece),
      .copy_o            (copy_beat),
      .piece_retires_o   (read_piece_retires),
      .piece_ends_copy_o (read_piece_ends_copy),
      .piece_address_o   (oldest_piece_address),
      .sram_busy_o       (sram_busy),
      .sram_offset_o     (sram_write_offset_o),
      .*
  );

  assign read_begins = run_opens || (reads && job != JobUncached);
  assign read_ends   = slot_ends || read_piece_retires || log_read_ends_i;

  always_ff @(posedge clk_i) begin
    if (read_begins != read_ends) flying_reads_q <= flying_reads_q + (read_begins ? 1 : '1);
    if (fills != block_arrives) flying_blocks_q <= flying_blocks_q + (fills ? 1 : '1);
    if (!rst_ni) {flying_reads_q, flying_blocks_q} <= '0;
  end

  // Writes.

  spm_burst_splitter #(
      .Geometry(Geometry)
  ) u_write_bursts (
      .clk_i,
      .rst_ni,
      .load_i (writes),
      .id_i   ('0),
      .size_i (size),
      .first_i(burst_first),
      .start_i(burst_first),
      .last_i (last),
      .valid_o(axi_aw_valid_o),
      .ready_i(axi_aw_ready_i),
      .burst_o(axi_aw_o)
  );

  spm_writer #(
      .Geometry(Geometry)
  ) u_writer (
      .load_i        (writes || peeks),
      .peek_i        (peeks),
      .kind_i        (write_kind),
      .first_i       (first),
      .last_i        (last),
      .offset_i      (offset),
      .word_strobes_i(job == JobLog ? '1 : core_byte_enable_i),
      .word_i        (job == JobLog ? log_word_i : core_data_i),
      .busy_o        (writer_busy),
      .sram_free_i   (!sram_busy),
      .sram_offset_o (sram_read_offset_o),
      .*
  );

  spm_write_tracker #(
      .Geometry(Geometry)
  ) u_tracker (
      .quiet_o        (tracker_quiet),
      .push_i         (writes),
      .kind_i         (write_kind),
      .ends_copy_i    (piece_i.ends_copy),
      .first_i        (first),
      .last_i         (last),
      .full_o         (writes_full),
      .empty_o        (writes_idle_o),
      .query_i        (evaluates),
      .query_span_i   (job == JobTransfer || job == JobLog),
      .query_address_i(map_address_o),
      .overlaps_o     (overlaps),
      .retires_o      (write_retires),
      .fails_o        (write_fails),
      .kind_o         (oldest_write_kind),
      .ends_copy_o    (write_ends_copy),
      .address_o      (oldest_write_address),
      .*
  );

  // Completions.

  assign uncached_done_o = uncached_beat || (write_retires && oldest_write_kind == WriteUncached);
  assign uncached_failed_o = core_write_i ? write_fails : beat_failed;
  assign piece_retires_o = read_piece_retires || (write_retires && oldest_write_kind == WriteCopy);
  assign piece_ends_copy_o = read_piece_retires ? read_piece_ends_copy : write_ends_copy;

  always_comb begin
    faults_o = '{address: 'x, default: '0};
    if (discards && found.dirty) begin
      faults_o.write_back = 1'b1;
      faults_o.address = found.address;
    end
    if (copy_beat && beat_failed) begin
      faults_o.copy_read = 1'b1;
      faults_o.address   = oldest_piece_address;
    end
    if (write_fails && oldest_write_kind inside {WriteBack, WriteCopy}) begin
      faults_o.write_back |= oldest_write_kind == WriteBack;
      faults_o.copy_write = oldest_write_kind == WriteCopy;
      faults_o.address = oldest_write_address;
    end
  end

  assign quiet_o = sequencer_quiet && slots_quiet && reads_quiet && tracker_quiet && !writer_busy &&
      !axi_ar_valid_o && !axi_aw_valid_o;

endmodule
