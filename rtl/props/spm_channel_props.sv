// The rule that OBI and every AXI channel share: what is offered stays, unchanged, until it is taken.
module spm_channel_props #(
    parameter string       Name = "channel",
    parameter int unsigned Bits = 1
) (
    input logic            clk_i,
    input logic            rst_ni,
    input logic            valid_i,
    input logic            ready_i,
    input logic [Bits-1:0] payload_i
);

  logic waiting_q;
  logic [Bits-1:0] offered_q;

  always_ff @(posedge clk_i) begin
    if (waiting_q && rst_ni) begin
      StaysValid :
      assert (valid_i)
      else $error("%s: valid fell before the handshake", Name);
      StaysStable :
      assert (!valid_i || payload_i == offered_q)
      else $error("%s: the payload changed before the handshake", Name);
    end
    waiting_q <= 1'b0;
    if (valid_i && !ready_i && rst_ni) begin
      waiting_q <= 1'b1;
      offered_q <= payload_i;
    end
  end

endmodule
