// The protocol on the board's serial line. docs/fpga.md describes it, and sw/upload speaks it.
package spm_link_pkg;

  // Starts a command or a report. As data, it is sent twice.
  localparam logic [7:0] Escape = 8'hff;

  // To the board.
  localparam logic [7:0] CommandReset = "R";
  localparam logic [7:0] CommandAddress = "A";
  localparam logic [7:0] CommandLatency = "L";
  localparam logic [7:0] CommandPeek = "P";
  localparam logic [7:0] CommandQuery = "Q";
  localparam logic [7:0] CommandGo = "G";

  // From the board.
  localparam logic [7:0] ReportStatus = "S";
  localparam logic [7:0] ReportCredit = "C";
  localparam logic [7:0] ReportExit = "X";

  // Bytes of console input that the board holds.
  localparam int unsigned InputBytes = 16;

  typedef struct packed {
    logic [5:0]  reserved;
    logic        overrun;    // a word came before the one before it was stored
    logic        bus_error;
    logic [15:0] crc;        // of all that was received since the reset command
    logic [31:0] word;       // that was peeked
  } status_t;

endpackage
