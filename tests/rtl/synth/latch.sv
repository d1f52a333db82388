// `make synth` must refuse this: the output keeps its value while enable_i is low.
module latch (
    input  logic enable_i,
    input  logic data_i,
    output logic data_o
);

  always_latch if (enable_i) data_o = data_i;

endmodule
