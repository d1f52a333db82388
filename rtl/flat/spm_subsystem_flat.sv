// spm_subsystem with one plain vector for each OBI and AXI4 signal, under the names that vendors'
// tools and bus models recognize. It adds no cycle.
module spm_subsystem_flat #(
    // As in spm_subsystem.
    parameter int unsigned SizeBytes = 65536,
    parameter int unsigned BlockBytes = 32,
    parameter int unsigned Ways = 4,
    parameter int unsigned Reads = 8,
    parameter int unsigned Writes = 8,
    parameter int unsigned CopyQueue = 4,
    parameter int unsigned BeatBytes = 8,
    parameter int unsigned MaxBurstBeats = 256,
    parameter int unsigned MarkovRows = 0,
    parameter logic [31:0] Predictors = '0,
    parameter int unsigned DtlbEntries = 0,
    parameter int unsigned SubPages = 16,
    parameter int unsigned StampBits = 24,
    parameter int unsigned CounterBits = 32,
    parameter logic [31:0] DirectBase = 32'h4000_0000,
    parameter logic [31:0] RegisterBase = 32'h4100_0000,
    parameter logic [31:0] CacheableFirst = 32'h0000_0000,
    parameter logic [31:0] CacheableLast = 32'hffff_ffff,

    parameter int unsigned IdBits = $clog2(Reads + 3),  // this many at least
    parameter logic [2:0] Protection = 3'b000  // AxPROT
) (
    input logic aclk,
    input logic aresetn, // synchronous

    input logic s_obi_req,
    output logic s_obi_gnt,
    input logic [31:0] s_obi_addr,
    input logic s_obi_we,
    input logic [3:0] s_obi_be,
    input logic [31:0] s_obi_wdata,
    output logic s_obi_rvalid,
    output logic [31:0] s_obi_rdata,
    output logic s_obi_err,

    // The custom instructions. Tie s_ext_valid low for a core that has none.
    input logic s_ext_valid,
    output logic s_ext_ready,
    input logic [2:0] s_ext_funct3,
    input logic [31:0] s_ext_rs1,
    input logic [31:0] s_ext_rs2,
    output logic [31:0] s_ext_result,
    output logic s_ext_err,

    output logic [IdBits-1:0] m_axi_awid,
    output logic [31:0] m_axi_awaddr,
    output logic [7:0] m_axi_awlen,
    output logic [2:0] m_axi_awsize,
    output logic [1:0] m_axi_awburst,
    output logic m_axi_awlock,
    output logic [3:0] m_axi_awcache,
    output logic [2:0] m_axi_awprot,
    output logic [3:0] m_axi_awqos,
    output logic [3:0] m_axi_awregion,
    output logic m_axi_awvalid,
    input logic m_axi_awready,

    output logic [8*BeatBytes-1:0] m_axi_wdata,
    output logic [BeatBytes-1:0] m_axi_wstrb,
    output logic m_axi_wlast,
    output logic m_axi_wvalid,
    input logic m_axi_wready,

    input logic [IdBits-1:0] m_axi_bid,
    input logic [1:0] m_axi_bresp,
    input logic m_axi_bvalid,
    output logic m_axi_bready,

    output logic [IdBits-1:0] m_axi_arid,
    output logic [31:0] m_axi_araddr,
    output logic [7:0] m_axi_arlen,
    output logic [2:0] m_axi_arsize,
    output logic [1:0] m_axi_arburst,
    output logic m_axi_arlock,
    output logic [3:0] m_axi_arcache,
    output logic [2:0] m_axi_arprot,
    output logic [3:0] m_axi_arqos,
    output logic [3:0] m_axi_arregion,
    output logic m_axi_arvalid,
    input logic m_axi_arready,

    input logic [IdBits-1:0] m_axi_rid,
    input logic [8*BeatBytes-1:0] m_axi_rdata,
    input logic [1:0] m_axi_rresp,
    input logic m_axi_rlast,
    input logic m_axi_rvalid,
    output logic m_axi_rready,

    output logic error,
    output logic quiet
);

  if (IdBits < $clog2(Reads + 3)) begin : gen_id_check
    $fatal(1, "IdBits is too small: the read IDs go from 0 to Reads + 2");
  end

  localparam logic [1:0] BurstIncr = 2'b01;

  // Neither is bufferable: the subsystem takes a write's response to mean that memory has the data.
  localparam logic [3:0] CacheDevice = 4'b0000;
  localparam logic [3:0] CacheNormal = 4'b0010;

  spm_pkg::axi_burst_t aw, ar;
  logic aw_valid, w_valid, ar_valid;

  assign m_axi_awid = IdBits'(aw.id);
  assign m_axi_awaddr = aw.addr;
  assign m_axi_awlen = aw.len;
  assign m_axi_awsize = aw.size;
  assign m_axi_awburst = BurstIncr;
  assign m_axi_awlock = 1'b0;
  assign m_axi_awcache = aw.cacheable ? CacheNormal : CacheDevice;
  assign m_axi_awprot = Protection;
  assign m_axi_awqos = '0;
  assign m_axi_awregion = '0;

  assign m_axi_arid = IdBits'(ar.id);
  assign m_axi_araddr = ar.addr;
  assign m_axi_arlen = ar.len;
  assign m_axi_arsize = ar.size;
  assign m_axi_arburst = BurstIncr;
  assign m_axi_arlock = 1'b0;
  assign m_axi_arcache = ar.cacheable ? CacheNormal : CacheDevice;
  assign m_axi_arprot = Protection;
  assign m_axi_arqos = '0;
  assign m_axi_arregion = '0;

  // AXI wants these low all through a reset, even before its first clock edge.
  assign m_axi_awvalid = aw_valid && aresetn;
  assign m_axi_wvalid = w_valid && aresetn;
  assign m_axi_arvalid = ar_valid && aresetn;

  // Every write has ID 0, and no ID needs all of the subsystem's 8 bits.
  logic unused_id_bits;
  assign unused_id_bits = ^{m_axi_bid, m_axi_rid, aw.id, ar.id};

  spm_subsystem #(
      .SizeBytes(SizeBytes),
      .BlockBytes(BlockBytes),
      .Ways(Ways),
      .Reads(Reads),
      .Writes(Writes),
      .CopyQueue(CopyQueue),
      .BeatBytes(BeatBytes),
      .MaxBurstBeats(MaxBurstBeats),
      .MarkovRows(MarkovRows),
      .Predictors(Predictors),
      .DtlbEntries(DtlbEntries),
      .SubPages(SubPages),
      .StampBits(StampBits),
      .CounterBits(CounterBits),
      .DirectBase(DirectBase),
      .RegisterBase(RegisterBase),
      .CacheableFirst(CacheableFirst),
      .CacheableLast(CacheableLast)
  ) u_subsystem (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .obi_req_i(s_obi_req),
      .obi_gnt_o(s_obi_gnt),
      .obi_addr_i(s_obi_addr),
      .obi_we_i(s_obi_we),
      .obi_be_i(s_obi_be),
      .obi_wdata_i(s_obi_wdata),
      .obi_rvalid_o(s_obi_rvalid),
      .obi_rdata_o(s_obi_rdata),
      .obi_err_o(s_obi_err),
      .ext_valid_i(s_ext_valid),
      .ext_ready_o(s_ext_ready),
      .ext_funct3_i(s_ext_funct3),
      .ext_rs1_i(s_ext_rs1),
      .ext_rs2_i(s_ext_rs2),
      .ext_result_o(s_ext_result),
      .ext_err_o(s_ext_err),
      .axi_aw_valid_o(aw_valid),
      .axi_aw_ready_i(m_axi_awready),
      .axi_aw_o(aw),
      .axi_w_valid_o(w_valid),
      .axi_w_ready_i(m_axi_wready),
      .axi_w_data_o(m_axi_wdata),
      .axi_w_strb_o(m_axi_wstrb),
      .axi_w_last_o(m_axi_wlast),
      .axi_b_valid_i(m_axi_bvalid),
      .axi_b_ready_o(m_axi_bready),
      .axi_b_resp_i(m_axi_bresp),
      .axi_ar_valid_o(ar_valid),
      .axi_ar_ready_i(m_axi_arready),
      .axi_ar_o(ar),
      .axi_r_valid_i(m_axi_rvalid),
      .axi_r_ready_o(m_axi_rready),
      .axi_r_id_i(8'(m_axi_rid)),
      .axi_r_data_i(m_axi_rdata),
      .axi_r_resp_i(m_axi_rresp),
      .axi_r_last_i(m_axi_rlast),
      .error_o(error),
      .quiet_o(quiet)
  );

endmodule
