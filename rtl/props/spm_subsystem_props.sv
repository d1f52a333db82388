// The promise of `quiet_o`, as far as the ports show it.
module spm_subsystem_props (
    input logic clk_i,
    input logic rst_ni,
    input logic obi_req_i,
    input logic obi_rvalid_o,
    input logic ext_valid_i,
    input logic axi_ar_valid_o,
    input logic axi_aw_valid_o,
    input logic axi_w_valid_o,
    input logic axi_r_valid_i,
    input logic axi_b_valid_i,
    input logic quiet_o
);

  logic undisturbed_q;

  always_ff @(posedge clk_i) begin
    if (undisturbed_q && rst_ni) begin
      QuietLasts :
      assert (quiet_o && !obi_rvalid_o && !axi_ar_valid_o && !axi_aw_valid_o && !axi_w_valid_o)
      else $error("the subsystem said that it was quiet, and then moved by itself");
    end
    undisturbed_q <= 1'b0;
    if (quiet_o) begin
      undisturbed_q <= rst_ni && !obi_req_i && !ext_valid_i && !axi_r_valid_i && !axi_b_valid_i;
    end
  end

endmodule
