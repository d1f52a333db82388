// The history log: a Markov chain too large for the chip, for walks that repeat.
//
// Misses, and uses of its own prefetches, are appended to a ring in the lower half of the memory that
// firmware gave it. The upper half is an index from blocks to their latest position. Both only ever
// yield hints, so garbage and bus errors are harmless. If anyone touches that memory, the log
// gives it up.
module spm_history
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input logic     enable_i,
    input news_t    news_i,
    input address_t trigger_address_i,

    // A copy or an uncached access, which makes no trigger.
    input logic bypass_i,
    input address_t bypass_address_i,

    // Its transfers, of which at most one read is in flight.
    output logic                       log_valid_o,
    output log_job_e                   log_job_o,
    output address_t                   log_address_o,
    input  logic                       log_taken_i,
    output logic     [           31:0] log_word_o,
    output logic     [8*BeatBytes-1:0] log_beat_o,
    input  logic                       log_sent_i,
    input  logic                       log_received_i,
    input  logic     [8*BeatBytes-1:0] log_data_i,
    output logic                       log_read_ends_o,

    output logic      valid_o,
    output prefetch_t request_o,
    input  logic      taken_i
);

  localparam int unsigned LeastBytes = 2 ** 12;
  localparam int unsigned MostBytes = 2 ** 25;
  localparam int unsigned ReplayBeats = LogReplayBytes / BeatBytes;

  address_t address_q, mask_q;  // of the offsets in its memory; 0 while it has none
  logic offers_q, reading_q, replaying_q, found_q;
  logic [$clog2(ReplayBeats)-1:0] received_q;
  position_t position_q, flushed, fetched;
  address_t slot;
  logic has_memory, triggers, misses, samples, doubts, allows, looks_up, indexes, appends, hungry;
  logic asks, replays, wants_job;
  log_job_e job_d;

  assign has_memory = mask_q[0];
  assign misses = news_i.trigger_source == SourceDemand;

  always_comb begin
    triggers = 1'b0;
    if (news_i.trigger) begin
      triggers = enable_i && has_memory && (misses || news_i.trigger_source == SourceHistory);
    end
  end

  always_comb begin
    asks = 1'b0;
    if (samples) asks = misses && doubts;
  end

  spm_throttle #(
      .Source(SourceHistory)
  ) u_throttle (
      .credits_i(enable_i && has_memory),
      .asks_i   (asks),
      .allows_o (allows),
      .*
  );

  spm_history_recorder #(
      .Geometry(Geometry)
  ) u_recorder (
      .clk_i,
      .rst_ni,
      .record_i    (triggers),
      .address_i   (trigger_address_i),
      .samples_o   (samples),
      .look_up_i   (misses && doubts && allows),
      .looks_up_o  (looks_up),
      .looked_up_i (log_taken_i && log_job_o == LogLookUp),
      .indexes_o   (indexes),
      .indexed_i   (log_taken_i && log_job_o == LogIndex),
      .slot_o      (slot),
      .index_word_o(log_word_o),
      .appends_o   (appends),
      .appended_i  (log_taken_i && log_job_o == LogAppend),
      .flushed_o   (flushed),
      .sent_i      (log_sent_i),
      .beat_o      (log_beat_o)
  );

  spm_history_replay #(
      .Geometry(Geometry)
  ) u_replay (
      .clk_i,
      .rst_ni,
      .start_i    (log_read_ends_o && !replaying_q && found_q),
      .position_i (position_q),
      .trigger_i  (triggers),
      .predicted_i(!misses),
      .skipped_i  (news_i.skipped && news_i.taken_source == SourceHistory),
      .doubts_o   (doubts),
      .hungry_o   (hungry),
      .fetched_o  (fetched),
      .beat_i     (log_received_i && replaying_q),
      .beat_data_i(log_data_i),
      .fed_i      (log_read_ends_o && replaying_q),
      .valid_o    (replays),
      .address_o  (request_o.address),
      .taken_i
  );

  assign request_o.source = SourceHistory;
  assign request_o.extra = '0;
  assign valid_o = replays && news_i.has_room;

  // A block is indexed only once its old position has been read.
  always_comb begin
    wants_job = 1'b0;
    job_d = log_job_e'('x);
    if (looks_up || hungry || appends || indexes) begin
      wants_job = !offers_q;
      job_d = LogIndex;
      if (!reading_q && looks_up) job_d = LogLookUp;
      else if (!reading_q && hungry) job_d = LogReplay;
      else if (appends) job_d = LogAppend;
      else wants_job &= indexes && !looks_up && !(reading_q && !replaying_q);
    end
  end

  always_comb begin
    automatic logic is_index = 'x;
    automatic address_t word = 'x;

    log_address_o = 'x;
    if (offers_q) begin
      is_index = log_job_o == LogLookUp || log_job_o == LogIndex;
      word = is_index ? slot : log_job_o == LogReplay ? 32'(fetched) : 32'(flushed);
      log_address_o = address_q & ~mask_q | word * 4 & mask_q >> 1;
      if (is_index) log_address_o |= mask_q & ~(mask_q >> 1);
    end
  end

  assign log_valid_o = offers_q && has_memory;
  assign quiet_o = !wants_job && !valid_o && !log_read_ends_o;

  always_comb begin
    register_o = '0;
    if (register_i.read) begin
      if (register_i.offset == RegHistoryAddress) register_o.data = address_q;
      if (register_i.offset == RegHistoryBytes) register_o.data = (mask_q << 1) & ~mask_q;
    end
  end

  function automatic address_t mask_for(logic [31:0] bytes);
    address_t mask = '0;
    for (int i = $clog2(MostBytes); i > 0; i--) begin
      mask[i-1] = mask[i] || (i >= $clog2(LeastBytes) && bytes[i]);
    end
    return (bytes & (mask | ~(2 * MostBytes - 1))) == '0 ? mask : '0;
  endfunction

  always_ff @(posedge clk_i) begin
    if (wants_job) {offers_q, log_job_o} <= {1'b1, job_d};
    if (log_taken_i) begin
      offers_q <= 1'b0;
      if (log_job_o == LogLookUp || log_job_o == LogReplay) begin
        reading_q   <= 1'b1;
        replaying_q <= log_job_o == LogReplay;
        received_q  <= '0;
      end
    end

    log_read_ends_o <= 1'b0;
    if (log_read_ends_o) reading_q <= 1'b0;
    if (log_received_i) begin
      automatic logic [31:0] word = 32'(log_data_i >> 8 * unit_offset(slot * 4, BeatBytes));

      log_read_ends_o <= !replaying_q || received_q == '1;
      received_q <= received_q + 1'b1;
      position_q <= position_t'(word);
      found_q    <= same_unit(word, log_word_o, 2 ** $bits(position_t));
    end

    if (news_i.trigger) begin
      if (((trigger_address_i ^ address_q) & ~mask_q) == '0) mask_q <= '0;
    end
    if (bypass_i) begin
      if (((bypass_address_i ^ address_q) & ~mask_q) == '0) mask_q <= '0;
    end
    if (register_i.write) begin
      if (register_i.offset == RegHistoryAddress)
        address_q <= unit_first(register_i.data, LeastBytes);
      if (register_i.offset == RegHistoryBytes) mask_q <= mask_for(register_i.data);
    end

    if (!rst_ni) {address_q, mask_q, offers_q, reading_q, log_read_ends_o} <= '0;
  end

endmodule
