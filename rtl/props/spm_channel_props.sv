// The rule that OBI and every AXI channel share: what is offered stays, unchanged, until it is taken.
module spm_channel_props #(
    parameter string       Name        = "channel",
    parameter int unsigned DataBits    = 1,
    parameter int unsigned ControlBits = 1
) (
    input logic clk_i,
    input logic rst_ni,
    input logic valid_i,
    input logic ready_i,

    // The payload has two parts, as Verilator would put a wider one together in every cycle.
    input logic [   DataBits-1:0] data_i,
    input logic [ControlBits-1:0] control_i
);

  logic waiting_q;
  logic [DataBits-1:0] data_q;
  logic [ControlBits-1:0] control_q;

  always_ff @(posedge clk_i) begin
    if (waiting_q) begin
      StaysValid :
      assert (valid_i || !rst_ni)
      else $error("%s: valid fell before the handshake", Name);
      StaysStable :
      assert (!valid_i || !rst_ni || (data_i == data_q && control_i == control_q))
      else $error("%s: the payload changed before the handshake", Name);
    end
    waiting_q <= 1'b0;
    if (valid_i) begin
      if (!ready_i) begin
        waiting_q <= rst_ni;
        data_q    <= data_i;
        control_q <= control_i;
      end
    end
  end

endmodule
