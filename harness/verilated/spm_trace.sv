// What the harness adds to a waveform, on the subsystem's time axis. waveform.h writes it.
module spm_trace;

  logic recording  /* verilator public_flat_rw */;  // low between two windows
  logic [63:0] cycle  /* verilator public_flat_rw */;
  logic [31:0] pc  /* verilator public_flat_rw */;
  logic [255:0] function_name  /* verilator public_flat_rw */;  // ASCII, filled up with spaces

endmodule

bind spm_subsystem spm_trace u_trace ();
