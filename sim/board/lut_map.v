// Makes each LUT4 one table look-up, which simulates far faster than Yosys's tree of multiplexers.
module LUT4 #(parameter [15:0] INIT = 0) (input A, B, C, D, output Z);
  \$lut #(.WIDTH(4), .LUT(INIT)) _TECHMAP_REPLACE_ (.A({D, C, B, A}), .Y(Z));
endmodule
