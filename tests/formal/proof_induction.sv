// The reset of a proof by induction. A run begins with a reset, or else in any state, of which the
// proof then assumes its lemmas. So two cycles hold both the base and the step.
module proof_induction (
    input  logic clk_i,
    output logic rst_ni,
    output logic begins_anywhere
);

  logic usual_rst_n, skips_reset;

  proof_reset u_reset (
      .clk_i,
      .rst_ni(usual_rst_n)
  );

  assign begins_anywhere = !u_reset.started_q && skips_reset;
  assign rst_ni = usual_rst_n || begins_anywhere;

endmodule
