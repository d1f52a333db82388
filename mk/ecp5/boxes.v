// Cells that Yosys's LUT mapper sees only as delays. The flow puts them in before mapping, and
// unbox.v replaces them after it.

// A wire after each output of a block RAM. Without it the mapper believes that a tag comes as early
// as a flip-flop's output, and buries the comparison deep in the logic.
//
// The RAM takes 5.8 ns, as five LUTs do with their routing. The mapper counts 500 ps for each.
(* abc9_box, blackbox *)
module ram_delay (input A, output Y);
  specify
    (A => Y) = 2500;
  endspecify
endmodule

// A wire before each input. The RAMs lie far apart, so a write enable takes 4 ns to reach them all.
(* abc9_box, blackbox *)
module ram_distance (input A, output Y);
  specify
    (A => Y) = 1500;
  endspecify
endmodule

// A slice joins two LUTs with a multiplexer of its own. The mapper uses it only for two LUTs with the
// same inputs, and so would spend three on this.
(* abc9_box, blackbox *)
module slice_mux4 (input A, B, C, D, S, T, output Y);
  specify
    (A => Y) = 600;
    (B => Y) = 600;
    (C => Y) = 600;
    (D => Y) = 600;
    (S => Y) = 600;
    (T => Y) = 400;
  endspecify
endmodule

// And likewise two of those.
(* abc9_box, blackbox *)
module slice_mux8 (input A, B, C, D, E, F, G, H, S, T, U, output Y);
  specify
    (A => Y) = 750;
    (B => Y) = 750;
    (C => Y) = 750;
    (D => Y) = 750;
    (E => Y) = 750;
    (F => Y) = 750;
    (G => Y) = 750;
    (H => Y) = 750;
    (S => Y) = 750;
    (T => Y) = 550;
    (U => Y) = 400;
  endspecify
endmodule
