// What lies behind the DTLB: a core port that takes any time and may fail any access.
//
// Only the words that lead to the watched sub-page's record are remembered. Every other reads as
// anything, and differently each time, so any virtual page may become an alias of the watched one.
module proof_memo_memory
  import spm_pkg::*;
  import proof_memo_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic            port_req_o,
    output logic            port_gnt_i,
    input  address_t        port_addr_o,
    input  logic            port_we_o,
    input  logic     [31:0] port_wdata_o,
    output logic            port_rvalid_i,
    output logic     [31:0] port_rdata_i,
    output logic            port_err_i,

    input  logic restarts_i,
    output logic listed_o     // the directory has the watched page
);

  place_e place, place_q;
  logic busy_q, megapage_listed_q, answers, fails, lists_megapage, lists_page;
  logic [31:0] record_q, anything;

  assign place = place_of(port_addr_o);
  assign port_gnt_i = !busy_q;
  assign port_rvalid_i = busy_q && answers;

  always_comb begin
    case (place_q)
      AtRootTable: port_rdata_i = {2'b00, root_frame(anything[1]), anything[9:0]};
      AtLeafTable: port_rdata_i = {2'b00, Watched[31:12], anything[9:0]};
      AtRootDirectory: port_rdata_i = LeafDirectory | 32'(megapage_listed_q);
      AtLeafDirectory: port_rdata_i = Record | 32'(listed_o);
      AtRecord: port_rdata_i = record_q;
      default: port_rdata_i = anything;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (port_rvalid_i) busy_q <= 1'b0;
    if (port_req_o && port_gnt_i) begin
      {busy_q, place_q, port_err_i} <= {1'b1, place, fails};
      if (port_we_o && place == AtRecord && listed_o) record_q <= fails ? anything : port_wdata_o;
    end

    // Firmware lists the page at any time, with an empty record, and unlists it at a restart.
    if (lists_megapage) megapage_listed_q <= 1'b1;
    if (megapage_listed_q && lists_page) listed_o <= 1'b1;
    if (restarts_i || !rst_ni) {listed_o, record_q} <= '0;
    if (!rst_ni) {busy_q, megapage_listed_q} <= '0;
  end

  always_comb begin
    if (port_rvalid_i && place_q != AtLeafDirectory) begin
      NoOtherPageHasTheRecord : assume (!is_record(port_rdata_i));
    end
  end

endmodule
