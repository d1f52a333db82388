// Cleans and invalidates ranges, and moves the split between direct and managed ways.
//
// A range no larger than the SRAM is visited block by block. For anything else, every line of the
// ways concerned is visited. The register write that starts the work stalls until it is done.
module spm_maintenance
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,
    output way_t               direct_ways_o,

    input  logic copies_idle_i,
    input  logic writes_idle_i,
    output logic busy_o,

    output logic     visit_o,
    output logic     visit_by_way_o,   // the address is an offset in the SRAM
    output address_t visit_address_o,
    input  logic     visited_i,
    input  address_t found_i,          // the block that the visit found
    output logic     clean_o,          // what to do with it
    output logic     drop_o
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;

  // Enough of an address to tell apart the visits of one command.
  typedef logic [$clog2(Geometry.size_bytes):0] short_t;

  address_t range_address_q, range_bytes_q;
  logic [32:0] range_end_q;  // after its last byte
  short_t last_visit_q;
  logic clean_q, invalidate_q, all_q;
  logic splits, commands, starts, ends;

  assign quiet_o = !starts;

  always_comb begin
    register_o = '0;
    splits = 'x;
    commands = 'x;
    starts = 1'b0;
    ends = 'x;
    if (register_i.write) begin
      splits = register_i.offset == RegDirectWays;
      commands = register_i.offset == RegRangeCommand;
      register_o.error = splits && register_i.data >= Geometry.ways;
      starts = !busy_o && (commands || (splits && copies_idle_i && !register_o.error));
      ends = busy_o && !visit_o && writes_idle_i;
      register_o.stall = (commands || splits) && !register_o.error && !ends;
    end
    if (register_i.read) begin
      case (register_i.offset)
        RegDirectWays:   register_o.data = 32'(direct_ways_o);
        RegRangeAddress: register_o.data = range_address_q;
        RegRangeBytes:   register_o.data = range_bytes_q;
        default:         ;
      endcase
    end
  end

  always_comb begin
    automatic logic touched = 1'b1, covered = 1'b1;
    automatic logic at_first = 'x, after_first = 'x, at_end = 'x, before_end = 'x;

    clean_o = 'x;
    drop_o  = 'x;
    if (busy_o) begin
      if (!all_q) begin
        at_first = same_unit(found_i, range_address_q, BlockBytes);
        after_first = found_i / BlockBytes > range_address_q / BlockBytes;
        at_end = !range_end_q[32] && same_unit(found_i, 32'(range_end_q), BlockBytes);
        before_end = found_i / BlockBytes < 32'(range_end_q >> $clog2(BlockBytes));

        touched = (at_first || after_first) &&
            (before_end || (at_end && unit_offset(32'(range_end_q), BlockBytes) != '0));
        covered = before_end && (after_first || unit_offset(range_address_q, BlockBytes) == '0);
      end
      clean_o = touched && (clean_q || (invalidate_q && !covered));
      drop_o  = touched && invalidate_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (register_i.write) begin
      if (register_i.offset == RegRangeAddress) range_address_q <= register_i.data;
      if (register_i.offset == RegRangeBytes) range_bytes_q <= register_i.data;

      if (starts) begin
        automatic logic all = (register_i.data & RangeAll) != '0;
        automatic logic [32:0] range_end = 33'(range_address_q) + 33'(range_bytes_q);

        busy_o <= 1'b1;
        visit_by_way_o <= 1'b1;
        visit_address_o <= direct_ways_o * Geometry.way_bytes;
        range_end_q <= range_end;
        if (splits) begin
          {clean_q, invalidate_q, all_q} <= '1;
          direct_ways_o <= way_t'(register_i.data % Geometry.ways);
          visit_o <= way_t'(register_i.data) > direct_ways_o;
          last_visit_q <= short_t'(way_t'(register_i.data) * Geometry.way_bytes - 1);
        end else begin
          clean_q      <= (register_i.data & RangeClean) != '0;
          invalidate_q <= (register_i.data & RangeInvalidate) != '0;
          all_q        <= all;
          visit_o      <= all || range_bytes_q != '0;
          last_visit_q <= short_t'(Geometry.size_bytes - 1);
          if (!all && range_bytes_q <= Geometry.size_bytes) begin
            visit_by_way_o  <= 1'b0;
            visit_address_o <= unit_first(range_address_q, BlockBytes);
            last_visit_q    <= range_end[32] ? '1 : short_t'(range_end) - 1'b1;
          end
        end
      end

      if (visited_i) begin
        visit_address_o <= visit_address_o + BlockBytes;
        if (same_unit(32'(short_t'(visit_address_o)), 32'(last_visit_q), BlockBytes))
          visit_o <= 1'b0;
      end
      if (ends) busy_o <= 1'b0;
    end

    if (!rst_ni) begin
      busy_o          <= 1'b0;
      visit_o         <= 1'b0;
      direct_ways_o   <= '0;
      range_address_q <= '0;
      range_bytes_q   <= '0;
    end
  end

endmodule
