// `make synth` must refuse this: no RAM can be cleared in one cycle.
module ram_with_reset (
    input logic clk_i,
    input logic rst_ni,
    input logic [5:0] address_i,
    input logic [15:0] data_i,
    output logic [15:0] data_o
);

  logic [15:0] words[64];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) words <= '{default: '0};
    else words[address_i] <= data_i;
  end

  assign data_o = words[address_i];

endmodule
