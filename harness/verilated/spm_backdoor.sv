// Lets backdoor.h look into a Verilated spm_subsystem between two clock edges. It changes nothing.
module spm_backdoor
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic clk_i
);

  export "DPI-C" function spm_backdoor_counter;
  export "DPI-C" function spm_backdoor_direct_ways;
  export "DPI-C" function spm_backdoor_is_pending;
  export "DPI-C" function spm_backdoor_landing_offset;
  export "DPI-C" function spm_backdoor_leaving_beats;
  export "DPI-C" function spm_backdoor_leaving_address;
  export "DPI-C" function spm_backdoor_leaving_way;

  address_t landed_offset_q;

  always_ff @(posedge clk_i) begin
    if (u_dma.fill_beat) landed_offset_q <= u_dma.slot_offset;
  end

  // Saves the harness an evaluation in each cycle: see clock.h.
  always @(posedge clk_i) $c("vlSymsp->TOP.clk_i = 0;");

  function automatic longint unsigned spm_backdoor_counter(int unsigned index);
    logic [$clog2(spm_regs_pkg::Counters)-1:0] counter = $bits(counter)'(index);
    return 64'(u_counters.count_of(counter, u_counters.high_of(counter)));
  endfunction

  function automatic int unsigned spm_backdoor_direct_ways();
    return 32'(u_maintenance.direct_ways_o);
  endfunction

  // Whether a fill has yet to write the beat at this offset in the SRAM.
  function automatic bit spm_backdoor_is_pending(int unsigned offset);
    logic [Geometry.ways-1:0] ways = u_dma.u_slots.pending_ways(offset, u_dma.u_slots.busy_q);
    return ways[offset/Geometry.way_bytes] &&
        !(u_dma.u_slots.written_q && landed_offset_q == offset);
  endfunction

  // The offset of the beat that a fill writes at the next edge, or else -1.
  function automatic int spm_backdoor_landing_offset();
    return u_dma.fill_beat ? u_dma.slot_offset : -1;
  endfunction

  // The beats that a write-back has yet to send, and its block.
  function automatic int unsigned spm_backdoor_leaving_beats();
    if (u_dma.job inside {JobUncached, JobTransfer, JobLog, JobPeek}) return 0;
    return 32'(u_dma.u_writer.unread_q) + 32'(u_dma.u_writer.staged_q) + 32'(u_dma.axi_w_valid_o);
  endfunction

  function automatic int unsigned spm_backdoor_leaving_address();
    return u_dma.found.address;
  endfunction

  function automatic int unsigned spm_backdoor_leaving_way();
    return 32'(u_dma.map_write_way_o);
  endfunction

endmodule

bind spm_subsystem spm_backdoor #(.Geometry(Geometry)) u_backdoor (.clk_i);
