// Which counters the events of a cycle add to.
module spm_events
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter logic [31:0] Predictors = '0
) (
    input logic served_i,
    input logic write_i,
    input logic first_use_i,
    input logic late_i,
    input source_e used_source_i,

    input dma_events_t dma_i,
    input source_e issued_source_i,

    input logic dtlb_misses_i,
    input logic stamps_i,
    input logic prefetch_drops_i,
    input logic markov_learns_i,
    input logic markov_predicts_i,

    output logic [Counters-1:0] events_o
);

  logic unused_bytes;

  assign unused_bytes = ^{dma_i.bus_bytes, dma_i.copy_bytes};

  // Each predictor has a counter of the blocks that it issued, and next to it one of the useful.
  function automatic logic [Counters-1:0] issued_event(source_e source);
    logic [Counters-1:0] issued = '0;
    for (int i = 0; i <= 32'(SourceHistory) - 32'(SourceRegion); i++) begin
      issued[CounterRegionIssued+2*i] = (Predictors & FeatureRegion << i) != 0 &&
          32'(source) == 32'(SourceRegion) + i;
    end
    return issued;
  endfunction

  always_comb begin
    events_o = '0;
    if (served_i) begin
      events_o[CounterLoads]  = !write_i;
      events_o[CounterStores] = write_i;
    end
    if (first_use_i) begin
      events_o |= issued_event(used_source_i) << 1;
      events_o[CounterPrefetchesUseful] = 1'b1;
      events_o[CounterPrefetchesLate]   = late_i;
    end
    if (dma_i.read || dma_i.write) begin
      if (dma_i.prefetch) events_o |= issued_event(issued_source_i);
      events_o[CounterMisses] = dma_i.miss;
      events_o[CounterUncached] = dma_i.uncached;
      events_o[CounterWriteBacks] = dma_i.write_back;
      events_o[CounterReadBytes] = dma_i.read;
      events_o[CounterWriteBytes] = dma_i.write;
      events_o[CounterCopyBytes] = dma_i.copy;
      events_o[CounterPrefetchesIssued] = dma_i.prefetch;
    end
    if (dtlb_misses_i) events_o[CounterDtlbMisses] = 1'b1;
    if (stamps_i) events_o[CounterStamps] = 1'b1;
    if (prefetch_drops_i) events_o[CounterPrefetchesDropped] = 1'b1;
    if (markov_learns_i) events_o[CounterMarkovTransitions] = 1'b1;
    if (markov_predicts_i) events_o[CounterMarkovPredictions] = 1'b1;
  end

endmodule
