// Drives spm_subsystem_flat through its flat ports alone, with the board's memory behind it. It
// runs under any simulator, as FuseSoC's `sim` target, and ends with $fatal or "PASSED".
module spm_flat_testbench;
  import spm_pkg::*;
  import spm_regs_pkg::*;

  localparam int unsigned IdBits = 6;
  localparam int unsigned Words = 4096;
  localparam logic [31:0] MemoryBase = 32'h8000_0000;
  localparam logic [31:0] UncachedBase = 32'h8003_0000;
  localparam logic [31:0] RegisterBase = 32'h4100_0000;

  logic aclk = 1'b0, aresetn = 1'b0;
  logic s_obi_req = 1'b0, s_obi_gnt, s_obi_we, s_obi_rvalid, s_obi_err, error, quiet;
  logic [31:0] s_obi_addr, s_obi_wdata, s_obi_rdata, m_axi_awaddr, m_axi_araddr;
  logic s_ext_valid = 1'b0, s_ext_ready, s_ext_err;
  logic [2:0] s_ext_funct3 = '0;
  logic [31:0] s_ext_rs1 = '0, s_ext_rs2 = '0, s_ext_result;
  logic [IdBits-1:0] m_axi_awid, m_axi_arid;
  logic [7:0] m_axi_awlen, m_axi_arlen, m_axi_wstrb, rid;
  logic [2:0] m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot;
  logic [1:0] m_axi_awburst, m_axi_arburst, m_axi_bresp, m_axi_rresp;
  logic [3:0] m_axi_awcache, m_axi_arcache, m_axi_awqos, m_axi_arqos;
  logic [3:0] m_axi_awregion, m_axi_arregion;
  logic [63:0] m_axi_wdata, m_axi_rdata;
  logic m_axi_awlock, m_axi_awvalid, m_axi_awready, m_axi_arlock, m_axi_arvalid, m_axi_arready;
  logic m_axi_wlast, m_axi_wvalid, m_axi_wready, m_axi_bvalid, m_axi_bready;
  logic m_axi_rlast, m_axi_rvalid, m_axi_rready;

  spm_subsystem_flat #(
      .SizeBytes(8192),
      .CacheableFirst(MemoryBase),
      .CacheableLast(UncachedBase - 1),
      .IdBits(IdBits)
  ) u_flat (
      .s_obi_be (4'hf),
      .m_axi_bid('0),
      .m_axi_rid(IdBits'(rid)),
      .*
  );

  spm_board_memory u_memory (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .latency_cycles_i(16'd9),
      .instr_addr_i(MemoryBase),
      .instr_rdata_o(),
      .instr_err_o(),
      .axi_ar_valid_i(m_axi_arvalid),
      .axi_ar_ready_o(m_axi_arready),
      .axi_ar_i({8'(m_axi_arid), m_axi_araddr, m_axi_arlen, m_axi_arsize, m_axi_arcache[1]}),
      .axi_r_valid_o(m_axi_rvalid),
      .axi_r_ready_i(m_axi_rready),
      .axi_r_id_o(rid),
      .axi_r_data_o(m_axi_rdata),
      .axi_r_resp_o(m_axi_rresp),
      .axi_r_last_o(m_axi_rlast),
      .axi_aw_valid_i(m_axi_awvalid),
      .axi_aw_ready_o(m_axi_awready),
      .axi_aw_i({8'(m_axi_awid), m_axi_awaddr, m_axi_awlen, m_axi_awsize, m_axi_awcache[1]}),
      .axi_w_valid_i(m_axi_wvalid),
      .axi_w_ready_o(m_axi_wready),
      .axi_w_data_i(m_axi_wdata),
      .axi_w_strb_i(m_axi_wstrb),
      .axi_w_last_i(m_axi_wlast),
      .axi_b_valid_o(m_axi_bvalid),
      .axi_b_ready_i(m_axi_bready),
      .axi_b_resp_o(m_axi_bresp)
  );

  always #5 aclk = !aclk;

  // INCR, not locked, normal memory or a device, and 0 in the rest.
  function automatic logic [17:0] attributes(logic [31:0] address);
    return {2'b01, 1'b0, address >= MemoryBase && address < UncachedBase ? 4'h2 : 4'h0, 11'd0};
  endfunction

  logic [17:0] ar_attributes, aw_attributes;

  assign ar_attributes = {
    m_axi_arburst, m_axi_arlock, m_axi_arcache, m_axi_arprot, m_axi_arqos, m_axi_arregion
  };
  assign aw_attributes = {
    m_axi_awburst, m_axi_awlock, m_axi_awcache, m_axi_awprot, m_axi_awqos, m_axi_awregion
  };

  always @(posedge aclk) begin
    if (m_axi_arvalid && ar_attributes !== attributes(m_axi_araddr)) $fatal(1, "AR attributes");
    if (m_axi_awvalid && aw_attributes !== attributes(m_axi_awaddr)) $fatal(1, "AW attributes");
    if (aresetn && error) $fatal(1, "the subsystem reports an error");
  end

  // A store of `word`, or a load that must give it.
  task automatic transfer(logic write, logic [31:0] address, logic [31:0] word, logic fails = 0);
    do @(negedge aclk); while (!s_obi_gnt);
    {s_obi_req, s_obi_we, s_obi_addr, s_obi_wdata} = {1'b1, write, address, word};
    @(negedge aclk);
    s_obi_req = 1'b0;
    while (!s_obi_rvalid) @(negedge aclk);
    if (s_obi_err !== fails || (!write && !fails && s_obi_rdata !== word)) begin
      $fatal(1, "%h gave %h with error %b, not %h", address, s_obi_rdata, s_obi_err, word);
    end
  endtask

  initial begin
    repeat (3) @(negedge aclk);
    aresetn = 1'b1;
    transfer(0, RegisterBase + 32'(RegId), IdValue);
    transfer(1, RegisterBase + 32'(RegPrefetchEnable), EnableNextLine);
    for (int i = 0; i < Words; i++) transfer(1, MemoryBase + 4 * i, i * 32'h9e37_79b9);
    for (int i = 0; i < Words; i++) transfer(0, MemoryBase + 4 * i, i * 32'h9e37_79b9);
    transfer(1, UncachedBase + 4, 32'h1234_5678);
    transfer(0, UncachedBase + 4, 32'h1234_5678);
    transfer(0, 32'h9000_0000, '0, 1'b1);
    $display("PASSED");
    $finish;
  end

  initial begin
    #10_000_000;
    $fatal(1, "no end after a million cycles");
  end

endmodule
