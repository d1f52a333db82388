// The DMA gives the writer and the AW channel's splitter the same transfer. The subsystem's proof
// asserts it, and that of the writes assumes it.
module proof_write_contract
  import spm_pkg::*;
#(
    parameter int unsigned BeatBytes = 8
) (
    input logic           load_i,
    input logic           busy_i,
    input logic           peek_i,
    input write_e         kind_i,
    input address_t       first_i,
    input address_t       last_i,
    input logic     [3:0] word_strobes_i,

    input logic           burst_load_i,
    input logic     [2:0] burst_size_i,
    input address_t       burst_first_i,
    input address_t       burst_start_i,
    input address_t       burst_last_i
);

  logic is_word;
  logic [3:0] word_lanes;

  assign is_word = kind_i inside {WriteUncached, WriteLogWord};
  assign word_lanes = 4'(beat_strobes(1, first_i, 1, unit_last(first_i, 1 << burst_size_i), 4));

  always_comb begin
    OwesBothLoads : assert (burst_load_i == (load_i && !peek_i));
    if (load_i) begin
      OwesIdleWriter : assert (!busy_i);
      OwesPlainPeek : assert (!peek_i || kind_i == WriteBack);
    end
    if (burst_load_i) begin
      OwesSameEnds : assert (burst_start_i == burst_first_i && burst_last_i == last_i);
      if (is_word) begin
        OwesOneWord : assert (burst_size_i <= 2 && burst_first_i == first_i && last_i == first_i);
        OwesWordLanes : assert ((word_strobes_i & ~word_lanes) == '0);
      end else begin
        OwesWholeBeats :
        assert (1 << burst_size_i == BeatBytes && burst_first_i == unit_first(first_i, BeatBytes));
      end
    end
  end

endmodule
