// AXI4's rules, for both ends of the memory port.
module spm_axi_props
  import spm_pkg::*;
#(
    parameter int unsigned BeatBytes     = 8,
    parameter int unsigned MaxBurstBeats = 256,

    // Powers of two that size the bookkeeping: read IDs, and unfinished bursts of each.
    parameter int unsigned Ids    = 64,
    parameter int unsigned Bursts = 1024
) (
    input logic                         clk_i,
    input logic                         rst_ni,
    input logic                         axi_ar_valid_o,
    input logic                         axi_ar_ready_i,
    input axi_burst_t                   axi_ar_o,
    input logic                         axi_r_valid_i,
    input logic                         axi_r_ready_o,
    input logic       [            7:0] axi_r_id_i,
    input logic       [8*BeatBytes-1:0] axi_r_data_i,
    input logic       [            1:0] axi_r_resp_i,
    input logic                         axi_r_last_i,
    input logic                         axi_aw_valid_o,
    input logic                         axi_aw_ready_i,
    input axi_burst_t                   axi_aw_o,
    input logic                         axi_w_valid_o,
    input logic                         axi_w_ready_i,
    input logic       [8*BeatBytes-1:0] axi_w_data_o,
    input logic       [  BeatBytes-1:0] axi_w_strb_o,
    input logic                         axi_w_last_o,
    input logic                         axi_b_valid_i,
    input logic                         axi_b_ready_o
);

  spm_channel_props #(
      .Name("AXI AR"),
      .DataBits($bits(axi_burst_t))
  ) u_ar (
      .valid_i(axi_ar_valid_o),
      .ready_i(axi_ar_ready_i),
      .data_i(axi_ar_o),
      .control_i(1'b0),
      .*
  );
  spm_channel_props #(
      .Name("AXI AW"),
      .DataBits($bits(axi_burst_t))
  ) u_aw (
      .valid_i(axi_aw_valid_o),
      .ready_i(axi_aw_ready_i),
      .data_i(axi_aw_o),
      .control_i(1'b0),
      .*
  );
  spm_channel_props #(
      .Name("AXI R"),
      .DataBits(8 * BeatBytes),
      .ControlBits(11)
  ) u_r (
      .valid_i(axi_r_valid_i),
      .ready_i(axi_r_ready_o),
      .data_i(axi_r_data_i),
      .control_i({axi_r_id_i, axi_r_resp_i, axi_r_last_i}),
      .*
  );
  spm_channel_props #(
      .Name("AXI W"),
      .DataBits(8 * BeatBytes),
      .ControlBits(BeatBytes + 1)
  ) u_w (
      .valid_i(axi_w_valid_o),
      .ready_i(axi_w_ready_i),
      .data_i(axi_w_data_o),
      .control_i({axi_w_strb_o, axi_w_last_o}),
      .*
  );

  function automatic logic legal(axi_burst_t burst);
    int unsigned bytes = 1 << burst.size;
    int unsigned beats = 32'(burst.len) + 1;
    logic unused_fields = ^{burst.id, burst.cacheable};
    return bytes <= BeatBytes && beats <= MaxBurstBeats && unit_offset(
        unit_first(burst.addr, bytes), 4096
    ) + beats * bytes <= 4096;
  endfunction

  // The byte lanes that a write may use. Only those of a single beat are worked out.
  function automatic logic [BeatBytes-1:0] lanes_of(axi_burst_t burst);
    address_t last = unit_last(burst.addr, 1 << burst.size);
    logic unused_fields = ^{burst.id, burst.cacheable};
    return burst.len == '0 ? BeatBytes'(beat_strobes(1'b1, burst.addr, 1'b1, last, BeatBytes)) : '1;
  endfunction

  // The bookkeeping uses blocking assignments, so that two handshakes in a cycle need no cases.
  /* verilator lint_off BLKSEQ */

  // Each ring starts again at 0 when it empties, which leaves a proof far fewer states.
  typedef logic [$clog2(Ids)-1:0] id_t;
  typedef logic [$clog2(Bursts)-1:0] slot_t;
  typedef logic [$clog2(Bursts)+1:0] count_t;

  logic [7:0] read_lengths[Ids*Bursts], beats_read[Ids];
  count_t reads_asked[Ids], reads_ended[Ids];

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      for (int id = 0; id < Ids; id++) {beats_read[id], reads_asked[id], reads_ended[id]} = '0;
    end else begin
      if (axi_r_valid_i && axi_r_ready_o) begin
        automatic id_t id = id_t'(axi_r_id_i);

        ReadWasRequested :
        assert (32'(axi_r_id_i) < Ids && reads_ended[id] != reads_asked[id])
        else $error("AXI R: a beat for ID %0d, which has no read outstanding", axi_r_id_i);
        ReadLastIsLast :
        assert (axi_r_last_i == (beats_read[id] == read_lengths[{id, slot_t'(reads_ended[id])}]))
        else $error("AXI R: RLAST does not agree with ARLEN");
        beats_read[id] = axi_r_last_i ? '0 : beats_read[id] + 1'b1;
        reads_ended[id] += count_t'(axi_r_last_i);
        if (reads_ended[id] == reads_asked[id]) {reads_asked[id], reads_ended[id]} = '0;
      end

      if (axi_ar_valid_o && axi_ar_ready_i) begin
        automatic id_t id = id_t'(axi_ar_o.id);

        ReadIsLegal :
        assert (legal(axi_ar_o))
        else $error("AXI AR: a burst that is too wide or too long, or crosses 4 KiB");
        read_lengths[{id, slot_t'(reads_asked[id])}] = axi_ar_o.len;
        reads_asked[id] += 1'b1;
      end
    end
  end

  // A write's address or its last beat, whichever comes first, waits in the ring for the other.
  logic [7:0] write_lengths[Bursts], beats_written;
  logic [BeatBytes-1:0] write_lanes[Bursts];
  count_t writes_announced, writes_ended;
  logic [15:0] unanswered;

  function automatic logic is_ahead(count_t count, count_t other);
    return $signed(count_t'(count - other)) > 0;
  endfunction

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      {writes_announced, writes_ended, beats_written, unanswered} = '0;
    end else begin
      if (axi_b_valid_i) begin
        ResponseFollowsWrite :
        assert (unanswered != '0)
        else $error("AXI B: a response before the write's address and last beat");
        unanswered -= 16'(axi_b_ready_o);
      end

      if (axi_aw_valid_o && axi_aw_ready_i) begin
        automatic slot_t slot = slot_t'(writes_announced);

        WriteIsLegal :
        assert (legal(axi_aw_o))
        else $error("AXI AW: a burst that is too wide or too long, or crosses 4 KiB");
        LengthMatchesData :
        assert (is_ahead(
            writes_ended, writes_announced
        ) ? write_lengths[slot] == axi_aw_o.len :
            writes_ended != writes_announced || beats_written <= axi_aw_o.len)
        else $error("AXI W: WLAST does not agree with AWLEN");
        if (is_ahead(writes_ended, writes_announced)) begin
          AddressMatchesStrobes :
          assert ((write_lanes[slot] & ~lanes_of(axi_aw_o)) == '0)
          else $error("AXI W: a strobe outside the bytes that AWADDR and AWSIZE name");
          unanswered++;
        end
        {write_lengths[slot], write_lanes[slot]} = {axi_aw_o.len, lanes_of(axi_aw_o)};
        writes_announced++;
      end

      if (axi_w_valid_o && axi_w_ready_i) begin
        automatic slot_t slot = slot_t'(writes_ended);

        if (is_ahead(writes_announced, writes_ended)) begin
          DataMatchesLength :
          assert (axi_w_last_o == (write_lengths[slot] == beats_written))
          else $error("AXI W: WLAST does not agree with AWLEN");
          StrobesMatchAddress :
          assert ((axi_w_strb_o & ~write_lanes[slot]) == '0)
          else $error("AXI W: a strobe outside the bytes that AWADDR and AWSIZE name");
          unanswered += 16'(axi_w_last_o);
        end else begin
          {write_lengths[slot], write_lanes[slot]} = {beats_written, axi_w_strb_o};
        end
        beats_written = axi_w_last_o ? '0 : beats_written + 1'b1;
        writes_ended += count_t'(axi_w_last_o);
      end

      if (writes_announced == writes_ended) {writes_announced, writes_ended} = '0;
    end
  end

  /* verilator lint_on BLKSEQ */

endmodule
