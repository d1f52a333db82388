// What a job's commit does to the block map, and the transfer that it starts. A fill's own read
// starts later, when its run closes.
module spm_commit
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic commits_i,
    input job_e job_i,
    input address_t address_i,
    input way_t way_i,
    input line_t found_i,

    // What whoever asked for the job says about it.
    input logic core_write_i,
    input logic [3:0] core_byte_enable_i,
    input logic visit_clean_i,
    input logic visit_drop_i,
    input piece_t piece_i,
    input source_e prefetch_source_i,
    input log_job_e log_job_i,
    input logic log_writes_i,

    output logic demand_issued_o,
    output logic piece_taken_o,
    output logic log_taken_o,
    output dma_events_t events_o,

    output logic  map_write_o,
    output line_t map_line_o,
    output logic  fills_o,
    output logic  discards_o,

    output logic peeks_o,
    output logic reads_o,
    output logic writes_o,
    output logic expects_piece_o,
    output write_e write_kind_o,
    output logic [2:0] size_o,
    output address_t first_o,
    output address_t burst_first_o,
    output address_t last_o,
    output address_t offset_o  // in the SRAM
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned BeatBytes = Geometry.beat_bytes;

  logic cleans, is_word, unused_end;

  assign unused_end = piece_i.ends_copy;

  always_comb begin
    automatic address_t word = 'x;

    {fills_o, cleans, reads_o, writes_o, expects_piece_o, discards_o} = '0;
    {map_write_o, demand_issued_o, piece_taken_o, log_taken_o, peeks_o, is_word} = '0;
    map_line_o = 'x;
    first_o = 'x;
    last_o = 'x;
    offset_o = 'x;
    burst_first_o = 'x;
    write_kind_o = WriteBack;
    size_o = 3'($clog2(BeatBytes));
    if (commits_i) begin
      fills_o = job_i == JobMiss || job_i == JobPrefetch;
      discards_o = job_i == JobDiscard;
      map_write_o = !(job_i inside {JobUncached, JobTransfer, JobLog, JobPeek});
      peeks_o = job_i == JobPeek;
      log_taken_o = job_i == JobLog;
      is_word = job_i == JobUncached || (job_i == JobLog && log_job_i inside {LogLookUp, LogIndex});
      cleans = map_write_o && found_i.dirty && !discards_o && (job_i != JobVisit || visit_clean_i);
      demand_issued_o = job_i == JobMiss || job_i == JobUncached;
      piece_taken_o = job_i == JobTransfer;
      map_line_o = '{address: address_i, valid: 1'b1, dirty: 1'b0, source: SourceDemand};
      writes_o = cleans;
      first_o = found_i.address;
      last_o = unit_last(found_i.address, BlockBytes);
      offset_o = way_i * Geometry.way_bytes | unit_offset(first_o, Geometry.way_bytes);
      case (job_i)
        JobMiss: ;
        JobPrefetch: map_line_o.source = prefetch_source_i;
        JobVisit: begin
          map_line_o = found_i;
          map_line_o.valid = !visit_drop_i;
          map_line_o.dirty = found_i.dirty && !visit_drop_i && !visit_clean_i;
        end
        JobUncached: begin
          {reads_o, writes_o} = {!core_write_i, core_write_i};
          write_kind_o = WriteUncached;
          word = unit_first(address_i, 4);
          case (core_byte_enable_i)
            4'b0001: {size_o, first_o} = {3'd0, word};
            4'b0010: {size_o, first_o} = {3'd0, word | 32'd1};
            4'b0100: {size_o, first_o} = {3'd0, word | 32'd2};
            4'b1000: {size_o, first_o} = {3'd0, word | 32'd3};
            4'b0011: {size_o, first_o} = {3'd1, word};
            4'b1100: {size_o, first_o} = {3'd1, word | 32'd2};
            default: {size_o, first_o} = {3'd2, word};
          endcase
          last_o = first_o;
        end
        JobTransfer: begin
          {reads_o, writes_o} = {!piece_i.outbound, piece_i.outbound};
          write_kind_o = WriteCopy;
          {first_o, last_o, offset_o} = {
            in_unit(address_i, piece_i.first, SpanBytes), piece_i.last, piece_i.offset
          };
        end
        JobLog: begin
          {reads_o, writes_o} = {!log_writes_i, log_writes_i};
          write_kind_o = is_word ? WriteLogWord : WriteLogBurst;
          first_o = address_i;
          last_o = is_word ? first_o :
              unit_last(first_o, log_writes_i ? LogAppendBytes : LogReplayBytes);
          if (is_word) size_o = 3'd2;
        end
        JobPeek: begin
          first_o = address_i;
          last_o  = unit_last(first_o, chunk_bytes(BlockBytes));
          offset_o |= unit_offset(first_o, BlockBytes);
        end
        default: map_line_o.valid = 1'b0;
      endcase
      burst_first_o   = is_word ? first_o : unit_first(first_o, BeatBytes);
      expects_piece_o = reads_o && job_i == JobTransfer;
    end
  end

  function automatic logic [12:0] bytes_in_units(int unsigned unit_bytes);
    address_t more = unit_offset(
        last_o, SpanBytes
    ) / unit_bytes - unit_offset(
        first_o, SpanBytes
    ) / unit_bytes;
    return 13'((unit_offset(more, SpanBytes / unit_bytes) + 1) * unit_bytes);
  endfunction

  always_comb begin
    events_o = '0;
    if (commits_i) begin
      events_o.miss = job_i == JobMiss;
      events_o.prefetch = job_i == JobPrefetch;
      events_o.uncached = job_i == JobUncached;
      events_o.write_back = cleans;
      events_o.read = reads_o || fills_o;
      events_o.write = writes_o;
      events_o.copy = job_i == JobTransfer;
      events_o.bus_bytes = bytes_in_units(BeatBytes);
      events_o.copy_bytes = bytes_in_units(1);
    end
  end

endmodule
