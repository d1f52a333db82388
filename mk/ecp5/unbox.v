// What the cells of boxes.v are made of.

(* techmap_celltype = "ram_delay ram_distance" *)
module plain_wire (input A, output Y);
  assign Y = A;
endmodule

module slice_mux4 (input A, B, C, D, S, T, output Y);
  wire low, high;

  LUT4 #(.INIT(16'hcaca)) u_low (.A(A), .B(B), .C(S), .D(1'b0), .Z(low));
  LUT4 #(.INIT(16'hcaca)) u_high (.A(C), .B(D), .C(S), .D(1'b0), .Z(high));
  PFUMX u_join (.BLUT(low), .ALUT(high), .C0(T), .Z(Y));
endmodule

module slice_mux8 (input A, B, C, D, E, F, G, H, S, T, U, output Y);
  wire low, high;

  slice_mux4 u_low (.A(A), .B(B), .C(C), .D(D), .S(S), .T(T), .Y(low));
  slice_mux4 u_high (.A(E), .B(F), .C(G), .D(H), .S(S), .T(T), .Y(high));
  L6MUX21 u_join (.D0(low), .D1(high), .SD(U), .Z(Y));
endmodule
