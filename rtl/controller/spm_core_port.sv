// The OBI subordinate. It holds one access, and answers it from the direct ways, the managed ways,
// the registers or the uncached path.
//
// The RAMs are read in the cycle of the grant, so a hit is answered in the next. A managed access
// that cannot be answered yet reads them again in every cycle, but for those in which it waits for
// the DMA to take its miss.
module spm_core_port
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry = DefaultGeometry,
    localparam int unsigned Ways     = Geometry.ways
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  logic            obi_req_i,
    output logic            obi_gnt_o,
    input  address_t        obi_addr_i,
    input  logic            obi_we_i,
    input  logic     [ 3:0] obi_be_i,
    input  logic     [31:0] obi_wdata_i,
    output logic            obi_rvalid_o,
    output logic     [31:0] obi_rdata_o,
    output logic            obi_err_o,

    // What to read the RAMs for. It comes with every request, and has its offset in a way.
    input logic     guess_i,
    input address_t guess_address_i,

    // The access being served.
    output address_t        address_o,
    output logic            write_o,
    output logic     [ 3:0] byte_enable_o,
    output logic     [31:0] data_o,

    output logic                ram_enable_o,
    output address_t            ram_address_o,
    output way_t                sram_way_o,
    output logic     [Ways-1:0] sram_write_o,
    input  logic     [    31:0] sram_data_i,
    input  way_t                direct_ways_i,

    output logic decides_o,  // the map's and the fills' ways count in this cycle alone

    input  logic    map_ready_i,
    input  logic    map_spoiled_i,
    input logic [Ways-1:0] map_hits_i,
    input logic [Ways-1:0] map_prefetched_i,
    output logic [Ways-1:0] map_use_o,
    output logic [Ways-1:0] map_store_o,
    input  logic    map_writes_i,

    input logic [Ways-1:0] pending_ways_i,  // in which this word has yet to arrive
    input logic [Ways-1:0] failed_ways_i,   // in which it never will

    output logic        demand_o,           // a miss or an uncached access waits for the DMA
    output logic        demand_uncached_o,
    input  logic        demand_found_i,     // a prefetch had just brought the block
    input  logic        demand_issued_i,
    input  logic        uncached_done_i,
    input  logic        uncached_failed_i,
    input  logic [31:0] uncached_data_i,

    output register_request_t  register_o,
    input  register_response_t register_i,

    output logic served_o,     // a load or store of the SRAM is answered
    output logic managed_o,    // the access is to managed memory
    output logic first_use_o,  // of a prefetched block
    output logic late_o        // which has yet to arrive
);

  logic busy_q;
  logic looked_d, looked_q;  // the RAMs' outputs belong to this access
  logic issued_q;  // the DMA has started a transfer for it
  logic direct, registers, demands;
  logic [Ways-1:0] served_ways;
  way_t direct_way;

  spm_region #(
      .Geometry(Geometry)
  ) u_region (
      .address_i  (address_o),
      .direct_o   (direct),
      .registers_o(registers),
      .managed_o
  );

  assign obi_gnt_o = !busy_q;
  assign ram_enable_o = busy_q ? direct || (managed_o && !demand_o) : guess_i;
  assign ram_address_o = busy_q ? address_o : guess_address_i;

  assign direct_way = way_t'(address_o / Geometry.way_bytes % Ways);
  assign decides_o = busy_q && managed_o && looked_q && !demand_o && !map_spoiled_i;
  assign demand_uncached_o = !direct && !registers && !managed_o;

  always_comb begin
    register_o = '{read: 1'b0, write: 1'b0, default: 'x};
    if (registers) begin
      register_o = '{
          read: busy_q && byte_enable_o == '1 && !write_o,
          write: busy_q && byte_enable_o == '1 && write_o,
          offset: 12'(address_o),
          data: data_o
      };
    end
  end

  always_comb begin
    sram_way_o = direct_way;
    if (decides_o) begin
      sram_way_o = '0;
      for (int way = 0; way < Ways; way++) sram_way_o |= way_t'(way) & {4{map_hits_i[way]}};
    end
  end

  always_comb begin
    served_ways = '0;
    map_use_o = '0;
    map_store_o = 'x;
    first_use_o = 1'b0;
    late_o = 1'b0;
    demands = 1'b0;
    obi_rvalid_o = 1'b0;
    obi_err_o = 1'b0;
    obi_rdata_o = 'x;
    if (busy_q) begin
      obi_rdata_o = sram_data_i;
      if (managed_o) begin
        if (decides_o) begin
          served_ways = map_hits_i & ~pending_ways_i;
          map_use_o = map_hits_i & (map_prefetched_i | ~pending_ways_i);
          map_store_o = write_o ? ~pending_ways_i : '0;
          first_use_o = (map_hits_i & map_prefetched_i) != '0;
          late_o = (map_hits_i & map_prefetched_i & pending_ways_i) != '0;
          demands = map_hits_i == '0;
          obi_err_o = issued_q && (map_hits_i & failed_ways_i) != '0;
          obi_rvalid_o = served_ways != '0 || obi_err_o;
        end
      end else if (direct) begin
        obi_err_o = direct_way >= direct_ways_i;
        obi_rvalid_o = 1'b1;
        served_ways = Ways'(!obi_err_o) << direct_way;
      end else if (registers) begin
        obi_err_o = register_i.error || byte_enable_o != '1;
        obi_rvalid_o = !register_i.stall;
        obi_rdata_o = register_i.data;
      end else begin
        demands = !demand_o && !issued_q;
        obi_err_o = uncached_failed_i;
        obi_rvalid_o = uncached_done_i;
        obi_rdata_o = uncached_data_i;
      end
    end
  end

  assign served_o = served_ways != '0;
  assign sram_write_o = write_o ? served_ways : '0;
  assign looked_d = map_ready_i && !demand_o && !map_writes_i;
  assign quiet_o = looked_d == looked_q && !obi_rvalid_o && !demands;

  always_ff @(posedge clk_i) begin
    looked_q <= looked_d || (map_ready_i && obi_rvalid_o);
    if (!busy_q) begin
      if (obi_req_i) begin
        busy_q        <= 1'b1;
        issued_q      <= 1'b0;
        address_o     <= unit_first(obi_addr_i, 4);
        write_o       <= obi_we_i;
        byte_enable_o <= obi_be_i;
        data_o        <= obi_wdata_i;
      end
    end else begin
      if (obi_rvalid_o) busy_q <= 1'b0;
      if (demands) demand_o <= 1'b1;
      if (demand_found_i || demand_issued_i) demand_o <= 1'b0;
      if (demand_issued_i) issued_q <= 1'b1;
    end
    if (!rst_ni) begin
      busy_q   <= 1'b0;
      demand_o <= 1'b0;
      looked_q <= 1'b0;
    end
  end

endmodule
