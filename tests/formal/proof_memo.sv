// The memo unit never says "unchanged" after a store, a copy, an invalidation or a change of split.
module proof_memo
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic clk_i
);

  logic rst_ni, quiet_o, copies_idle_i, loses_data_i, misses_o, stamps_o;
  logic obi_req_i, obi_gnt_o, obi_we_i, obi_rvalid_o, obi_err_o;
  logic [3:0] obi_be_i, port_be_o;
  logic [31:0] obi_addr_i, obi_wdata_i, obi_rdata_o;
  logic ext_valid_i, ext_ready_o, ext_err_o;
  logic [2:0] ext_funct3_i;
  logic [31:0] ext_rs1_i, ext_rs2_i, ext_result_o;
  logic port_req_o, port_gnt_i, port_we_o, port_rvalid_i, port_err_i, port_guess_o;
  logic [31:0] port_addr_o, port_wdata_o, port_rdata_i, port_guess_address_o;
  logic begins_anywhere, restarts, listed, watching, writes;

  proof_induction u_start (.*);
  proof_memo_lemmas u_at_first (.applies_i(begins_anywhere));
  proof_memo_lemmas u_always (.applies_i(rst_ni));

  spm_front #(
      .Entries  (Entries),
      .SubPages (SubPages),
      .StampBits(StampBits)
  ) u_dut (
      .*
  );

  spm_obi_props u_obi (.*);

  spm_channel_props #(
      .DataBits(64),
      .ControlBits(3)
  ) u_instruction (
      .valid_i(ext_valid_i),
      .ready_i(ext_ready_o),
      .data_i({ext_rs1_i, ext_rs2_i}),
      .control_i(ext_funct3_i),
      .*
  );

  proof_memo_memory u_memory (
      .restarts_i(restarts),
      .listed_o  (listed),
      .*
  );

  proof_memo_watch u_watch (
      .listed_i  (listed),
      .writes_i  (writes),
      .restarts_o(restarts),
      .watching_o(watching),
      .*
  );

  proof_memo_script u_script (.*);

  // Which sub-pages a range has is left to proof_ranges. Here, those that the stamper visits.
  logic port_stores, is_own, starts_copy, changes_range, visits;
  logic stamped_q, visited_q, starting_q, starting_here_q, copying_here_q, copies_end;

  assign port_stores = port_req_o && port_gnt_i && port_we_o;
  assign is_own = u_dut.u_refill.word_o.valid;
  assign starts_copy = port_stores && port_be_o == '1 && is_register(port_addr_o, RegDmaStart);
  assign changes_range = port_stores && port_be_o == '1 && changes_memory(port_addr_o);
  assign visits = stamper_visits(
      Watched,
      u_dut.u_range_stamper.address_o,
      u_dut.u_range_stamper.stamps_o,
      u_dut.u_range_stamper.finds_o && u_dut.u_range_stamper.found_i &&
          !u_dut.u_range_stamper.holds_i,
      u_dut.u_range_stamper.mega_i
  );

  // A copy may write in any cycle until all copies have ended.
  assign writes = (port_stores && is_watched(
      port_addr_o
  )) || (changes_range && visited_q) || copying_here_q;

  always_ff @(posedge clk_i) begin
    stamped_q <= u_dut.u_range_stamper.done_o && rst_ni;
    if (visits) visited_q <= 1'b1;
    if (changes_range) visited_q <= 1'b0;
    if (starts_copy) {starting_q, starting_here_q} <= {1'b1, visited_q || !stamped_q};
    if (copies_end) {copies_idle_i, copying_here_q} <= 2'b10;
    if (starting_q && port_rvalid_i) begin
      {starting_q, copies_idle_i} <= '0;
      if (starting_here_q) copying_here_q <= 1'b1;
    end
    if (!rst_ni) {copies_idle_i, visited_q, starting_q, copying_here_q} <= 4'b1000;
  end

  always_comb begin
    if (rst_ni && port_stores) begin
      if (is_own) begin
        RecordsLieApart : assume (!is_watched(port_addr_o) && !in_registers(port_addr_o));
      end else begin
        CoreLeavesTheRecord : assume (!is_record(port_addr_o));
      end
      if (watching && changes_range) RangesAreStampedFirst : assert (stamped_q);
    end
  end

endmodule
