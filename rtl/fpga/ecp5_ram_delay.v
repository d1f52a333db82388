// A wire that Yosys's LUT mapper takes to be slow. The flow puts one after each output of a block
// RAM, and removes it after mapping. Without it the mapper believes that a tag comes as early as a
// flip-flop's output, and buries the comparison deep in the logic.
//
// The RAM takes 5.8 ns, as five LUTs do with their routing. The mapper counts 500 ps for each.
(* abc9_box, blackbox *)
module ram_delay (input A, output Y);
  specify
    (A => Y) = 2500;
  endspecify
endmodule
