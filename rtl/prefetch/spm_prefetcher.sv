// Everything that asks for prefetches, and the queue that they share. One request enters it in a
// cycle: firmware's, or else the next line, region fetch, the Markov table, gather, the history log
// or the deltas.
module spm_prefetcher
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter  geometry_t          Geometry   = DefaultGeometry,
    parameter  int unsigned        MarkovRows = 0,
    parameter  logic        [31:0] Predictors = '0,
    localparam int unsigned        BeatBytes  = Geometry.beat_bytes
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t        register_i,
    output register_response_t       register_o,
    output logic               [6:0] block_limit_o,

    // The core's access. Its address stays for a cycle after the response.
    input address_t address_i,
    input logic     served_i,      // from the managed ways
    input logic     misses_i,
    input logic     first_use_i,   // of a block that `used_source_i` prefetched
    input source_e  used_source_i,

    output logic     valid_o,
    output source_e  source_o,
    output address_t address_o,
    input  logic     issued_i,
    input  logic     skipped_i,

    output logic                       peek_o,
    output address_t                   peek_address_o,
    input  logic                       peek_misses_i,
    input  logic                       peek_beat_i,
    input  logic     [8*BeatBytes-1:0] peek_data_i,

    // A copy or an uncached access, which makes no trigger.
    input logic bypass_i,
    input address_t bypass_address_i,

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

    output logic drops_o,
    output logic markov_learns_o,
    output logic markov_predicts_o
);

  localparam logic [31:0] Built = EnableNextLine | Predictors;

  logic [31:0] enabled_q;
  logic [ 7:0] cleared_q;  // rows of the predictors' tables, since reset
  logic [3:0] accuracy_q, predicts, taken;
  logic trigger_q, clearing, has_room, firmware, next_line, markov_valid, pushes;
  logic markov_quiet, predictors_quiet;
  source_e  trigger_source_q;
  address_t markov_address;
  prefetch_t request, requests[4];
  news_t news;
  register_response_t markov_register, predictors_register;

  assign clearing = Predictors != '0 && !cleared_q[7];
  assign quiet_o  = !trigger_q && !clearing && markov_quiet && predictors_quiet;

  always_comb begin
    news = '0;
    news.has_room = has_room;
    // `skipped_i` comes late in the cycle, so the rest must not wait for it.
    if (trigger_q || valid_o || clearing) begin
      news.trigger = trigger_q;
      news.trigger_source = trigger_source_q;
      news.issued = issued_i;
      news.skipped = skipped_i;
      news.taken_source = source_o;
      news.accuracy = accuracy_q;
      news.clearing = clearing;
      news.clear_index = 7'(cleared_q);
    end
  end

  always_comb begin
    {firmware, next_line} = '0;
    if (register_i.write) firmware = register_i.offset == RegPrefetch;
    if (trigger_q) next_line = (enabled_q & EnableNextLine) != '0;
  end

  assign pushes = firmware || next_line || markov_valid || predicts != '0;

  function automatic prefetch_t hint(address_t address);
    return '{source: SourceHint, extra: '0, address: address};
  endfunction

  // One multiplexer is smaller than the chain of choices.
  function automatic prefetch_t offer_of(logic [2:0] index);
    logic [$bits(prefetch_t)-1:0] offers[8];
    for (int i = 0; i < 4; i++) offers[i] = requests[i];
    offers[4] = hint(register_i.data);
    offers[5] = hint(address_i + Geometry.block_bytes);
    offers[6] = hint(markov_address);
    offers[7] = offers[6];
    return offers[index];
  endfunction

  always_comb begin
    automatic logic [2:0] winner = 'x;

    request = 'x;
    taken = '0;
    markov_predicts_o = 1'b0;
    if (pushes) begin
      if (firmware) winner = 4;
      else if (next_line) winner = 5;
      else if (predicts[0]) winner = 0;
      else if (markov_valid) winner = 6;
      else winner = predicts[1] ? 1 : predicts[2] ? 2 : 3;
      request = offer_of(winner);
      taken = 4'(1) << winner;
      markov_predicts_o = winner == 6;
    end
  end

  always_comb begin
    register_o = markov_register | predictors_register;
    if (register_i.read) begin
      if (register_i.offset == RegPrefetchEnable) register_o.data |= enabled_q;
      if (register_i.offset == RegPrefetchAccuracy) register_o.data |= 32'(accuracy_q);
      if (register_i.offset == RegPrefetchBlocks) register_o.data |= 32'(block_limit_o);
    end
  end

  always_ff @(posedge clk_i) begin
    trigger_q <= 1'b0;
    if (misses_i || first_use_i) begin
      trigger_q <= !clearing && (Predictors | enabled_q) != '0;
      trigger_source_q <= misses_i ? SourceDemand : used_source_i;
    end
    if (clearing) cleared_q <= cleared_q + 1'b1;
    if (register_i.write) begin
      if (register_i.offset == RegPrefetchEnable) enabled_q <= register_i.data & Built;
      if (register_i.offset == RegPrefetchAccuracy) accuracy_q <= 4'(register_i.data);
      if (register_i.offset == RegPrefetchBlocks) block_limit_o <= 7'(register_i.data);
    end
    if (!rst_ni) {trigger_q, cleared_q, enabled_q, accuracy_q, block_limit_o} <= '0;
  end

  spm_prefetch_queue #(
      .Geometry(Geometry)
  ) u_queue (
      .push_i    (pushes),
      .request_i (request),
      .has_room_o(has_room),
      .taken_i   (issued_i || skipped_i),
      .*
  );

  spm_predictors #(
      .Geometry  (Geometry),
      .Predictors(Predictors)
  ) u_predictors (
      .quiet_o          (predictors_quiet),
      .register_o       (predictors_register),
      .enabled_i        (enabled_q),
      .news_i           (news),
      .trigger_address_i(address_i),
      .taken_address_i  (address_o),
      .valid_o          (predicts),
      .requests_o       (requests),
      .taken_i          (taken),
      .*
  );

  if (MarkovRows > 0) begin : gen_markov
    spm_markov #(
        .Geometry(Geometry),
        .Rows    (MarkovRows)
    ) u_markov (
        .quiet_o   (markov_quiet),
        .register_o(markov_register),
        .valid_o   (markov_valid),
        .address_o (markov_address),
        .taken_i   (markov_predicts_o),
        .learns_o  (markov_learns_o),
        .*
    );
  end else begin : gen_no_markov
    logic unused_served;

    assign unused_served = served_i;
    assign markov_quiet = 1'b1;
    assign {markov_register, markov_valid, markov_address, markov_learns_o} = '0;
  end

endmodule
