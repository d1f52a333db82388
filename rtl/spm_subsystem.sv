// The scratchpad subsystem: one SRAM, shared by direct and managed ways, between a core's OBI data
// port and off-chip memory on AXI4.
//
// It serves one access at a time, and answers a hit in the cycle after the grant. No output depends
// on an input in the same cycle. Reset is synchronous; after it the subsystem clears its block map,
// and a managed access waits for that. docs/hardware.md has the design and its timing.
module spm_subsystem
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned        SizeBytes      = 65536,
    parameter int unsigned        BlockBytes     = 32,
    parameter int unsigned        Ways           = 4,
    parameter int unsigned        Reads          = 8,
    parameter int unsigned        Writes         = 8,
    parameter int unsigned        CopyQueue      = 4,
    parameter int unsigned        BeatBytes      = 8,
    parameter int unsigned        MaxBurstBeats  = 256,
    parameter int unsigned        MarkovRows     = 0,
    parameter logic        [31:0] Predictors     = '0,             // FEATURE_ bits
    parameter int unsigned        DtlbEntries    = 0,
    parameter int unsigned        SubPages       = 16,
    parameter int unsigned        StampBits      = 24,
    parameter int unsigned        CounterBits    = 32,
    parameter logic        [31:0] DirectBase     = 32'h4000_0000,
    parameter logic        [31:0] RegisterBase   = 32'h4100_0000,
    parameter logic        [31:0] CacheableFirst = 32'h0000_0000,
    parameter logic        [31:0] CacheableLast  = 32'hffff_ffff
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        obi_req_i,
    output logic        obi_gnt_o,
    input  logic [31:0] obi_addr_i,
    input  logic        obi_we_i,
    input  logic [ 3:0] obi_be_i,
    input  logic [31:0] obi_wdata_i,
    output logic        obi_rvalid_o,
    output logic [31:0] obi_rdata_o,
    output logic        obi_err_o,

    // A custom instruction is held until `ext_ready_o`, which comes with its result.
    input  logic        ext_valid_i,
    output logic        ext_ready_o,
    input  logic [ 2:0] ext_funct3_i,
    input  logic [31:0] ext_rs1_i,
    input  logic [31:0] ext_rs2_i,
    output logic [31:0] ext_result_o,
    output logic        ext_err_o,

    output logic                         axi_ar_valid_o,
    input  logic                         axi_ar_ready_i,
    output axi_burst_t                   axi_ar_o,
    input  logic                         axi_r_valid_i,
    output logic                         axi_r_ready_o,
    input  logic       [            7:0] axi_r_id_i,
    input  logic       [8*BeatBytes-1:0] axi_r_data_i,
    input  logic       [            1:0] axi_r_resp_i,
    input  logic                         axi_r_last_i,
    output logic                         axi_aw_valid_o,
    input  logic                         axi_aw_ready_i,
    output axi_burst_t                   axi_aw_o,
    output logic                         axi_w_valid_o,
    input  logic                         axi_w_ready_i,
    output logic       [8*BeatBytes-1:0] axi_w_data_o,
    output logic       [  BeatBytes-1:0] axi_w_strb_o,
    output logic                         axi_w_last_o,
    input  logic                         axi_b_valid_i,
    output logic                         axi_b_ready_o,
    input  logic       [            1:0] axi_b_resp_i,

    output logic error_o,  // a bit of the ERROR register is set
    output logic quiet_o   // no flip-flop changes until a request or a response comes in
);

  // Prefetches of small blocks merge, and copies move, in spans of this many bytes.
  localparam int unsigned WayBytes = Ways > 0 ? SizeBytes / Ways : 0;
  localparam int unsigned MergeBytes = WayBytes < 512 ? WayBytes : 512;

  function automatic geometry_t geometry();
    geometry.size_bytes = SizeBytes;
    geometry.block_bytes = BlockBytes;
    geometry.ways = Ways;
    geometry.way_bytes = WayBytes;
    geometry.span_bytes = BlockBytes > MergeBytes ? BlockBytes : MergeBytes;
    geometry.beat_bytes = BeatBytes;
    geometry.burst_bytes = BeatBytes * MaxBurstBeats;
    geometry.reads = Reads;
    geometry.writes = Writes;
    geometry.direct_base = DirectBase;
    geometry.register_base = RegisterBase;
    geometry.cacheable_first = CacheableFirst;
    geometry.cacheable_last = CacheableLast;
  endfunction

  // The blocks cannot even elaborate on some impossible sizes, which would hide the check's message.
  localparam bit SizesNest = WayBytes > BlockBytes && BlockBytes > BeatBytes && BeatBytes > 1;
  localparam geometry_t Geometry = SizesNest ? geometry() : DefaultGeometry;

  spm_parameter_check #(
      .Geometry   (geometry()),
      .CopyQueue  (CopyQueue),
      .MarkovRows (MarkovRows),
      .Predictors (Predictors),
      .DtlbEntries(DtlbEntries),
      .SubPages   (SubPages),
      .StampBits  (StampBits),
      .CounterBits(CounterBits)
  ) u_parameter_check ();

  // The core's port behind the DTLB, where addresses are physical.
  logic port_req, port_gnt, port_we, port_rvalid, port_err, port_guess;
  logic [3:0] port_be;
  logic [31:0] port_wdata, port_rdata;
  address_t port_addr, port_guess_address;
  logic front_quiet, dtlb_misses, stamps;

  // The core's access.
  address_t address, ram_address;
  logic write, ram_enable, served, managed, first_use, late;
  logic [3:0] byte_enable;
  logic [31:0] data, sram_data, uncached_data;
  way_t sram_way, direct_ways;
  logic core_decides, map_ready, core_spoiled, core_writes;
  logic [Ways-1:0] core_hits, core_prefetched, core_use, core_store, sram_write;
  logic [Ways-1:0] pending_ways, failed_ways;
  logic demand, demand_uncached, demand_found, demand_issued, uncached_done, uncached_failed;

  // The DMA's probe of the block map, and its port on the SRAM.
  address_t probe_ram_address, probe_address, dma_read_offset, dma_write_offset;
  logic probe_read, probe_spoiled, probe_outdated, probe_write, probe_use, dma_read;
  way_t probe_victim, probe_way, probe_write_way;
  line_t probe_found, probe_line;
  logic [Ways-1:0] probe_hits, probe_valid, probe_dirty, probe_candidates;
  logic [BeatBytes-1:0] dma_write;
  logic [8*BeatBytes-1:0] dma_read_data, dma_write_data;

  // The DMA's other clients.
  address_t visit_address, visit_found, prefetch_address, refused_address;
  logic maintenance, visit, visit_by_way, visited, visit_clean, visit_drop, writes_idle;
  logic copies_idle, piece_valid, piece_taken, piece_retires, piece_ends_copy, refused;
  logic prefetch_valid, prefetch_skipped, peek, peek_misses, peek_beat;
  logic log_valid, log_taken, log_sent, log_received, log_read_ends;
  address_t peek_address, log_address;
  log_job_e log_job;
  logic [6:0] block_limit;
  logic [31:0] log_word;
  logic [8*BeatBytes-1:0] log_beat, log_data;
  piece_t piece;
  source_e prefetch_source, core_source;

  register_request_t register;
  register_response_t general_answer, counters_answer, maintenance_answer, copy_answer;
  register_response_t prefetch_answer, answer;
  dma_events_t dma_events;
  dma_faults_t dma_faults;
  logic prefetch_drops, markov_learns, markov_predicts;
  logic [Counters-1:0] events;
  logic [5:0] read_limit;
  logic port_quiet, map_quiet, maintenance_quiet, copy_quiet, prefetch_quiet, dma_quiet;
  logic counters_quiet;
  logic unused_last;

  assign unused_last = axi_r_last_i;
  assign answer = general_answer | counters_answer | maintenance_answer | copy_answer |
      prefetch_answer;
  assign axi_b_ready_o = 1'b1;

  always_comb begin
    quiet_o = 1'b0;
    if (port_quiet && dma_quiet) begin
      quiet_o = map_quiet && maintenance_quiet && copy_quiet && prefetch_quiet && counters_quiet &&
          front_quiet;
    end
  end

  if (DtlbEntries > 0) begin : gen_front
    spm_front #(
        .Geometry (Geometry),
        .Entries  (DtlbEntries),
        .SubPages (SubPages),
        .StampBits(StampBits)
    ) u_front (
        .quiet_o             (front_quiet),
        .port_req_o          (port_req),
        .port_gnt_i          (port_gnt),
        .port_addr_o         (port_addr),
        .port_we_o           (port_we),
        .port_be_o           (port_be),
        .port_wdata_o        (port_wdata),
        .port_rvalid_i       (port_rvalid),
        .port_rdata_i        (port_rdata),
        .port_err_i          (port_err),
        .port_guess_o        (port_guess),
        .port_guess_address_o(port_guess_address),
        .copies_idle_i       (copies_idle),
        .loses_data_i        (dma_faults.write_back),
        .misses_o            (dtlb_misses),
        .stamps_o            (stamps),
        .*
    );
  end else begin : gen_no_front
    logic unused_instruction;

    assign unused_instruction = ^{ext_valid_i, ext_funct3_i, ext_rs1_i, ext_rs2_i};
    assign {port_req, port_guess, port_we} = {obi_req_i, obi_req_i, obi_we_i};
    assign port_addr = obi_addr_i;
    assign port_guess_address = obi_addr_i;
    assign port_be = obi_be_i;
    assign port_wdata = obi_wdata_i;
    assign {obi_gnt_o, obi_rvalid_o, obi_err_o} = {port_gnt, port_rvalid, port_err};
    assign obi_rdata_o = port_rdata;
    assign {ext_ready_o, ext_err_o, front_quiet} = '1;
    assign {ext_result_o, dtlb_misses, stamps} = '0;
  end

  spm_core_port #(
      .Geometry(Geometry)
  ) u_core_port (
      .quiet_o(port_quiet),
      .obi_req_i(port_req),
      .obi_gnt_o(port_gnt),
      .obi_addr_i(port_addr),
      .obi_we_i(port_we),
      .obi_be_i(port_be),
      .obi_wdata_i(port_wdata),
      .obi_rvalid_o(port_rvalid),
      .obi_rdata_o(port_rdata),
      .obi_err_o(port_err),
      .guess_i(port_guess),
      .guess_address_i(port_guess_address),
      .address_o(address),
      .write_o(write),
      .byte_enable_o(byte_enable),
      .data_o(data),
      .ram_enable_o(ram_enable),
      .ram_address_o(ram_address),
      .sram_way_o(sram_way),
      .sram_write_o(sram_write),
      .sram_data_i(sram_data),
      .direct_ways_i(direct_ways),
      .decides_o(core_decides),
      .map_ready_i(map_ready),
      .map_spoiled_i(core_spoiled),
      .map_hits_i(core_hits),
      .map_prefetched_i(core_prefetched),
      .map_use_o(core_use),
      .map_store_o(core_store),
      .map_writes_i(core_writes),
      .pending_ways_i(pending_ways),
      .failed_ways_i(failed_ways),
      .demand_o(demand),
      .demand_uncached_o(demand_uncached),
      .demand_found_i(demand_found),
      .demand_issued_i(demand_issued),
      .uncached_done_i(uncached_done),
      .uncached_failed_i(uncached_failed),
      .uncached_data_i(uncached_data),
      .register_o(register),
      .register_i(answer),
      .served_o(served),
      .managed_o(managed),
      .first_use_o(first_use),
      .late_o(late),
      .*
  );

  spm_block_map #(
      .Geometry(Geometry)
  ) u_block_map (
      .clk_i,
      .rst_ni,
      .ready_o            (map_ready),
      .quiet_o            (map_quiet),
      .core_enable_i      (ram_enable),
      .core_ram_address_i (ram_address),
      .core_address_i     (address),
      .core_decides_i     (core_decides),
      .core_spoiled_o     (core_spoiled),
      .core_source_o      (core_source),
      .core_hits_o        (core_hits),
      .core_prefetched_o  (core_prefetched),
      .core_use_i         (core_use),
      .core_store_i       (core_store),
      .core_writes_o      (core_writes),
      .probe_read_i       (probe_read),
      .probe_ram_address_i(probe_ram_address),
      .probe_address_i    (probe_address),
      .probe_spoiled_o    (probe_spoiled),
      .probe_outdated_o   (probe_outdated),
      .probe_hits_o       (probe_hits),
      .probe_valid_o      (probe_valid),
      .probe_dirty_o      (probe_dirty),
      .probe_candidates_i (probe_candidates),
      .probe_victim_o     (probe_victim),
      .probe_way_i        (probe_way),
      .probe_line_o       (probe_found),
      .probe_write_i      (probe_write),
      .probe_write_way_i  (probe_write_way),
      .probe_line_i       (probe_line),
      .probe_use_i        (probe_use)
  );

  spm_sram #(
      .Geometry(Geometry)
  ) u_sram (
      .clk_i,
      .core_enable_i     (ram_enable),
      .core_ram_address_i(ram_address),
      .core_address_i    (address),
      .core_way_i        (sram_way),
      .core_write_i      (sram_write),
      .core_byte_enable_i(byte_enable),
      .core_data_i       (data),
      .core_data_o       (sram_data),
      .dma_read_i        (dma_read),
      .dma_read_offset_i (dma_read_offset),
      .dma_data_o        (dma_read_data),
      .dma_write_i       (dma_write),
      .dma_write_offset_i(dma_write_offset),
      .dma_data_i        (dma_write_data)
  );

  spm_maintenance #(
      .Geometry(Geometry)
  ) u_maintenance (
      .clk_i,
      .rst_ni,
      .quiet_o        (maintenance_quiet),
      .register_i     (register),
      .register_o     (maintenance_answer),
      .direct_ways_o  (direct_ways),
      .copies_idle_i  (copies_idle),
      .writes_idle_i  (writes_idle),
      .busy_o         (maintenance),
      .visit_o        (visit),
      .visit_by_way_o (visit_by_way),
      .visit_address_o(visit_address),
      .visited_i      (visited),
      .found_i        (visit_found),
      .clean_o        (visit_clean),
      .drop_o         (visit_drop)
  );

  spm_copy_engine #(
      .Geometry (Geometry),
      .CopyQueue(CopyQueue)
  ) u_copy_engine (
      .clk_i,
      .rst_ni,
      .quiet_o          (copy_quiet),
      .register_i       (register),
      .register_o       (copy_answer),
      .direct_ways_i    (direct_ways),
      .idle_o           (copies_idle),
      .piece_valid_o    (piece_valid),
      .piece_o          (piece),
      .piece_taken_i    (piece_taken),
      .piece_retires_i  (piece_retires),
      .piece_ends_copy_i(piece_ends_copy),
      .refuses_o        (refused),
      .refused_address_o(refused_address)
  );

  spm_prefetcher #(
      .Geometry  (Geometry),
      .MarkovRows(MarkovRows),
      .Predictors(Predictors)
  ) u_prefetcher (
      .clk_i,
      .rst_ni,
      .quiet_o          (prefetch_quiet),
      .register_i       (register),
      .register_o       (prefetch_answer),
      .address_i        (address),
      .served_i         (served && managed),
      .bypass_i         (dma_events.copy || dma_events.uncached),
      .bypass_address_i (probe_address),
      .misses_i         (dma_events.miss),
      .first_use_i      (first_use),
      .used_source_i    (core_source),
      .block_limit_o    (block_limit),
      .valid_o          (prefetch_valid),
      .source_o         (prefetch_source),
      .address_o        (prefetch_address),
      .issued_i         (dma_events.prefetch),
      .skipped_i        (prefetch_skipped),
      .peek_o           (peek),
      .peek_address_o   (peek_address),
      .peek_misses_i    (peek_misses),
      .peek_beat_i      (peek_beat),
      .peek_data_i      (dma_read_data),
      .log_valid_o      (log_valid),
      .log_job_o        (log_job),
      .log_address_o    (log_address),
      .log_taken_i      (log_taken),
      .log_word_o       (log_word),
      .log_beat_o       (log_beat),
      .log_sent_i       (log_sent),
      .log_received_i   (log_received),
      .log_data_i       (log_data),
      .log_read_ends_o  (log_read_ends),
      .drops_o          (prefetch_drops),
      .markov_learns_o  (markov_learns),
      .markov_predicts_o(markov_predicts)
  );

  spm_dma #(
      .Geometry (Geometry),
      .HasCopies(CopyQueue > 0)
  ) u_dma (
      .quiet_o            (dma_quiet),
      .direct_ways_i      (direct_ways),
      .read_limit_i       (read_limit),
      .events_o           (dma_events),
      .faults_o           (dma_faults),
      .core_decides_i     (core_decides),
      .core_address_i     (address),
      .core_write_i       (write),
      .core_byte_enable_i (byte_enable),
      .core_data_i        (data),
      .core_pending_o     (pending_ways),
      .core_failed_o      (failed_ways),
      .demand_i           (demand),
      .demand_uncached_i  (demand_uncached),
      .demand_found_o     (demand_found),
      .demand_issued_o    (demand_issued),
      .uncached_done_o    (uncached_done),
      .uncached_failed_o  (uncached_failed),
      .uncached_data_o    (uncached_data),
      .maintenance_i      (maintenance),
      .visit_i            (visit),
      .visit_by_way_i     (visit_by_way),
      .visit_address_i    (visit_address),
      .visited_o          (visited),
      .visit_found_o      (visit_found),
      .visit_clean_i      (visit_clean),
      .visit_drop_i       (visit_drop),
      .writes_idle_o      (writes_idle),
      .piece_valid_i      (piece_valid),
      .piece_i            (piece),
      .piece_taken_o      (piece_taken),
      .piece_retires_o    (piece_retires),
      .piece_ends_copy_o  (piece_ends_copy),
      .prefetch_valid_i   (prefetch_valid),
      .prefetch_source_i  (prefetch_source),
      .prefetch_address_i (prefetch_address),
      .prefetch_skipped_o (prefetch_skipped),
      .block_limit_i      (block_limit),
      .peek_i             (peek),
      .peek_address_i     (peek_address),
      .peek_misses_o      (peek_misses),
      .peek_beat_o        (peek_beat),
      .log_valid_i        (log_valid),
      .log_job_i          (log_job),
      .log_address_i      (log_address),
      .log_taken_o        (log_taken),
      .log_word_i         (log_word),
      .log_beat_i         (log_beat),
      .log_sent_o         (log_sent),
      .log_received_o     (log_received),
      .log_data_o         (log_data),
      .log_read_ends_i    (log_read_ends),
      .map_ready_i        (map_ready),
      .map_read_o         (probe_read),
      .map_ram_address_o  (probe_ram_address),
      .map_address_o      (probe_address),
      .map_spoiled_i      (probe_spoiled),
      .map_outdated_i     (probe_outdated),
      .map_hits_i         (probe_hits),
      .map_valid_i        (probe_valid),
      .map_dirty_i        (probe_dirty),
      .map_candidates_o   (probe_candidates),
      .map_victim_i       (probe_victim),
      .map_way_o          (probe_way),
      .map_line_i         (probe_found),
      .map_write_o        (probe_write),
      .map_write_way_o    (probe_write_way),
      .map_line_o         (probe_line),
      .map_use_o          (probe_use),
      .sram_read_o        (dma_read),
      .sram_read_offset_o (dma_read_offset),
      .sram_data_i        (dma_read_data),
      .sram_write_o       (dma_write),
      .sram_write_offset_o(dma_write_offset),
      .sram_data_o        (dma_write_data),
      .*
  );

  spm_regs #(
      .Geometry(Geometry),
      .Features((CopyQueue > 0 ? FeatureCopy : '0) | (MarkovRows > 0 ? FeatureMarkov : '0) |
                (DtlbEntries > 0 ? FeatureDtlb : '0) | Predictors)
  ) u_regs (
      .clk_i,
      .rst_ni,
      .register_i       (register),
      .register_o       (general_answer),
      .read_limit_o     (read_limit),
      .faults_i         (dma_faults),
      .refused_i        (refused),
      .refused_address_i(refused_address),
      .error_o
  );

  spm_events #(
      .Predictors(Predictors)
  ) u_events (
      .served_i         (served),
      .write_i          (write),
      .first_use_i      (first_use),
      .late_i           (late),
      .used_source_i    (core_source),
      .dma_i            (dma_events),
      .issued_source_i  (prefetch_source),
      .dtlb_misses_i    (dtlb_misses),
      .stamps_i         (stamps),
      .prefetch_drops_i (prefetch_drops),
      .markov_learns_i  (markov_learns),
      .markov_predicts_i(markov_predicts),
      .events_o         (events)
  );

  spm_counters #(
      .CounterBits(CounterBits)
  ) u_counters (
      .clk_i,
      .rst_ni,
      .register_i  (register),
      .register_o  (counters_answer),
      .quiet_o     (counters_quiet),
      .events_i    (events),
      .bus_bytes_i (dma_events.bus_bytes),
      .copy_bytes_i(dma_events.copy_bytes)
  );

endmodule
