// OBI's rules, for both ends of the core's port.
module spm_obi_props (
    input logic        clk_i,
    input logic        rst_ni,
    input logic        obi_req_i,
    input logic        obi_gnt_o,
    input logic [31:0] obi_addr_i,
    input logic        obi_we_i,
    input logic [ 3:0] obi_be_i,
    input logic [31:0] obi_wdata_i,
    input logic        obi_rvalid_o
);

  logic outstanding_q;

  spm_channel_props #(
      .Name("OBI request"),
      .DataBits(32),
      .ControlBits(37)
  ) u_request (
      .valid_i(obi_req_i),
      .ready_i(obi_gnt_o),
      .data_i(obi_we_i ? obi_wdata_i : 32'd0),
      .control_i({obi_addr_i, obi_we_i, obi_be_i}),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      outstanding_q <= 1'b0;
    end else if (obi_req_i && obi_gnt_o) begin
      SomeByteEnabled :
      assert (obi_be_i != '0)
      else $error("OBI request: no byte is enabled");
      OneAtATime :
      assert (!outstanding_q && !obi_rvalid_o)
      else $error("OBI: a grant before the last response");
      outstanding_q <= 1'b1;
    end else if (obi_rvalid_o) begin
      ResponseWasRequested :
      assert (outstanding_q)
      else $error("OBI: a response without a request");
      outstanding_q <= 1'b0;
    end
  end

endmodule
