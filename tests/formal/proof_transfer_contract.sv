// What the DMA owes a burst splitter. The subsystem's proof asserts it, and the blocks' assume it.
module proof_transfer_contract
  import spm_pkg::*;
#(
    parameter int unsigned SpanBytes = 512,
    parameter int unsigned BeatBytes = 8
) (
    input logic           load_i,
    input logic           busy_i,
    input logic     [2:0] size_i,
    input address_t       first_i,
    input address_t       start_i,
    input address_t       last_i
);

  address_t first, start, last;
  logic whole_beats, one_beat;

  assign first = unit_offset(first_i, SpanBytes);
  assign start = unit_offset(start_i, SpanBytes);
  assign last = unit_offset(last_i, SpanBytes);
  assign whole_beats = 1 << size_i == BeatBytes && unit_offset(first | start, BeatBytes) == '0;
  assign one_beat = size_i <= 2 && first == start && start == last;

  always_comb begin
    if (load_i) begin
      OwesIdleSplitter : assert (!busy_i);
      OwesOrderedOffsets : assert (first <= start && start <= last);
      OwesSize : assert (whole_beats || one_beat);
    end
  end

endmodule
