// A Yosys techmap. It makes each check act in the cycle that it looks at, clocked or not, and turns
// a cover into an assertion that fails where the cover is reached.
(* techmap_celltype = "$check" *)
module proof_check (A, EN, TRG, ARGS);
  parameter FLAVOR = "";
  parameter FORMAT = "";
  parameter PRIORITY = 0;
  parameter TRG_ENABLE = 0;
  parameter TRG_POLARITY = 0;
  parameter TRG_WIDTH = 0;
  parameter ARGS_WIDTH = 0;

  input A, EN;
  input [TRG_WIDTH-1:0] TRG;
  input [ARGS_WIDTH-1:0] ARGS;

  if (FLAVOR == "assume") \$assume _TECHMAP_REPLACE_ (.A(A), .EN(EN));
  else if (FLAVOR == "cover") (* is_cover *) \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
  else \$assert _TECHMAP_REPLACE_ (.A(A), .EN(EN));
endmodule
