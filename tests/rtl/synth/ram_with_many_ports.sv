// `make synth` must refuse this: no RAM primitive has three write ports.
module ram_with_many_ports (
    input logic clk_i,
    input logic [3:0][5:0] address_i,
    input logic [2:0][7:0] data_i,
    output logic [7:0] data_o
);

  logic [7:0] words[64];

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < 3; port++) words[address_i[port]] <= data_i[port];
    data_o <= words[address_i[3]];
  end

endmodule
