// Types and constants of the reference SoC.
package spm_soc_pkg;

  // The address phase of an OBI access. `addr` is that of the word.
  typedef struct packed {
    logic [31:0] addr;
    logic        we;
    logic [3:0]  be;
    logic [31:0] wdata;
  } bus_request_t;

  localparam int unsigned MailboxAddressBits = 6;

  // `word` with the enabled bytes of a store laid over it.
  function automatic logic [31:0] merge_bytes(logic [31:0] word, logic [31:0] wdata,
                                              logic [3:0] be);
    logic [31:0] mask;
    mask = {{8{be[3]}}, {8{be[2]}}, {8{be[1]}}, {8{be[0]}}};
    return (word & ~mask) | (wdata & mask);
  endfunction

endpackage
