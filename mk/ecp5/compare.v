// Comparisons. Yosys would give each a carry chain and, to most, a test for equality beside it.
// Here a short one, or one with a constant, becomes plain logic, and any other a bare borrow.
(* techmap_celltype = "$lt $le $gt $ge" *)
module compare (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CELLTYPE_ = "", _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTMSK_B_ = 0;

  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  localparam Bits = A_WIDTH > B_WIDTH ? A_WIDTH : B_WIDTH;
  localparam Swaps = _TECHMAP_CELLTYPE_ == "$gt" || _TECHMAP_CELLTYPE_ == "$le";
  localparam Inverts = _TECHMAP_CELLTYPE_ == "$ge" || _TECHMAP_CELLTYPE_ == "$le";
  localparam HasConstant = &_TECHMAP_CONSTMSK_A_[A_WIDTH-1:0] || &_TECHMAP_CONSTMSK_B_[B_WIDTH-1:0];

  wire _TECHMAP_FAIL_ = A_SIGNED && B_SIGNED;
  wire [Bits-1:0] left = Swaps ? B : A, right = Swaps ? A : B;
  wire [Bits:0] below;

  generate
    if (HasConstant || Bits <= 7) begin
      genvar i;

      assign below[0] = 1'b0;
      for (i = 0; i < Bits; i = i + 1) begin
        assign below[i+1] = !left[i] & right[i] | (!left[i] | right[i]) & below[i];
      end
    end else begin
      assign below = {1'b0, left} - {1'b0, right};
    end
  endgenerate

  assign Y = below[Bits] ^ Inverts;
endmodule
