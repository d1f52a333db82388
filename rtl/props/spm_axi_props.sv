// AXI4's rules, for both ends of the memory port.
module spm_axi_props
  import spm_pkg::*;
#(
    parameter int unsigned BeatBytes     = 8,
    parameter int unsigned MaxBurstBeats = 256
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

  // The bookkeeping uses blocking assignments, so that two handshakes in a cycle need no cases.
  /* verilator lint_off BLKSEQ */

  // Beats are numbered for each ID, and for the writes. A ring holds the number of each burst's last.
  localparam int unsigned Ids = 64;

  logic [15:0] read_ends[Ids*1024], write_ends[1024];
  logic [15:0] beats_asked[Ids], beats_read[Ids], beats_announced, beats_written;
  logic [9:0] reads_asked[Ids], reads_ended[Ids];
  int writes_announced, writes_ended, writes_answered;

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      for (int id = 0; id < Ids; id++) begin
        {beats_asked[id], beats_read[id], reads_asked[id], reads_ended[id]} = '0;
      end
      {beats_announced, beats_written, writes_announced, writes_ended, writes_answered} = '0;
    end else begin
      if (axi_r_valid_i && axi_r_ready_o) begin
        automatic logic [5:0] id = 6'(axi_r_id_i);

        ReadWasRequested :
        assert (32'(axi_r_id_i) < Ids && beats_read[id] != beats_asked[id])
        else $error("AXI R: a beat for ID %0d, which has no read outstanding", axi_r_id_i);
        beats_read[id]++;
        ReadLastIsLast :
        assert (axi_r_last_i == (beats_read[id] == read_ends[{id, reads_ended[id]}]))
        else $error("AXI R: RLAST does not agree with ARLEN");
        reads_ended[id] += 10'(axi_r_last_i);
      end

      if (axi_ar_valid_o && axi_ar_ready_i) begin
        automatic logic [5:0] id = 6'(axi_ar_o.id);

        ReadIsLegal :
        assert (legal(axi_ar_o))
        else $error("AXI AR: a burst that is too wide or too long, or crosses 4 KiB");
        beats_asked[id] += 16'(axi_ar_o.len) + 1'b1;
        read_ends[{id, reads_asked[id]}] = beats_asked[id];
        reads_asked[id]++;
      end

      if (axi_b_valid_i) begin
        ResponseFollowsWrite :
        assert (writes_announced - writes_answered > 0 && writes_ended - writes_answered > 0)
        else $error("AXI B: a response before the write's address and last beat");
        writes_answered += 32'(axi_b_ready_o);
      end

      if (axi_aw_valid_o && axi_aw_ready_i) begin
        beats_announced += 16'(axi_aw_o.len) + 1'b1;
        WriteIsLegal :
        assert (legal(axi_aw_o))
        else $error("AXI AW: a burst that is too wide or too long, or crosses 4 KiB");
        LengthMatchesData :
        assert (writes_ended - writes_announced <= 0 ||
                write_ends[10'(writes_announced)] == beats_announced)
        else $error("AXI W: WLAST does not agree with AWLEN");
        write_ends[10'(writes_announced)] = beats_announced;
        writes_announced++;
      end

      if (axi_w_valid_o && axi_w_ready_i) begin
        beats_written++;
        DataMatchesLength :
        assert (writes_announced - writes_ended <= 0 ||
                axi_w_last_o == (write_ends[10'(writes_ended)] == beats_written))
        else $error("AXI W: WLAST does not agree with AWLEN");
        if (axi_w_last_o) begin
          write_ends[10'(writes_ended)] = beats_written;
          writes_ended++;
        end
      end
    end
  end

  /* verilator lint_on BLKSEQ */

endmodule
