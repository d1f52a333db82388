// A reset in the first cycle, and in any other.
module proof_reset (
    input  logic clk_i,
    output logic rst_ni
);

  logic started_q = 1'b0;
  logic resets;

  always_ff @(posedge clk_i) started_q <= 1'b1;

  assign rst_ni = started_q && !resets;

endmodule
