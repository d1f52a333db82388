// The middle of the copy engine: walks a copy's rows, checks each, and cuts it into pieces.
//
// Pieces in one direction overlap in time, even across copies. A change of direction waits for all
// of them, so that each copy sees what the earlier ones wrote.
module spm_copy_walker
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  way_t  direct_ways_i,
    input  logic  copy_valid_i,
    input  copy_t copy_i,
    output logic  copy_taken_o,
    output logic  copy_finished_o,

    output logic   piece_valid_o,
    output piece_t piece_o,
    input  logic   piece_taken_i,
    input  logic   piece_retires_i,
    input  logic   piece_ends_copy_i,

    output logic     refuses_o,
    output address_t refused_address_o
);

  localparam int unsigned SizeBytes = Geometry.size_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;

  typedef enum logic [1:0] {
    Idle,
    Check,
    Offer,
    Abandon  // nothing is left to move, but copies finish in order
  } state_e;

  state_e state_q;
  logic outbound_q, flying_outbound_q, oversized_q, ends_row;
  logic [$clog2(SizeBytes)-1:0] more_bytes_q;  // in a row, after the first
  logic [31:0] rows_q, source_stride_q, destination_stride_q;
  address_t source_q, destination_q, memory_row, direct_row, row_last;
  address_t first_q, row_last_q, distance_q;  // from an address in memory to its SRAM offset
  logic [$clog2(Geometry.reads+Geometry.writes):0] flying_q;

  function automatic logic fits_direct_ways();
    address_t last = unit_offset(direct_row, SizeBytes) + 32'(more_bytes_q);
    logic in_window = same_unit(direct_row, Geometry.direct_base, SizeBytes);
    return in_window && last / Geometry.way_bytes < 32'(direct_ways_i);
  endfunction

  function automatic logic meets(address_t window, int unsigned window_bytes);
    return row_last >= window && memory_row <= unit_last(window, window_bytes);
  endfunction

  always_comb begin
    automatic logic wraps = 'x;

    memory_row = 'x;
    direct_row = 'x;
    row_last = 'x;
    ends_row = 'x;
    piece_o = 'x;
    piece_valid_o = 1'b0;
    refuses_o = 1'b0;
    copy_taken_o = copy_valid_i;
    copy_finished_o = 1'b0;
    quiet_o = !copy_valid_i;
    if (state_q != Idle) begin
      copy_taken_o = 1'b0;
      copy_finished_o = state_q == Abandon && flying_q == '0;
      quiet_o = state_q != Check && !copy_finished_o;
      if (state_q == Check) begin
        memory_row = outbound_q ? destination_q : source_q;
        direct_row = outbound_q ? source_q : destination_q;
        {wraps, row_last} = 33'(memory_row) + 33'(more_bytes_q);
        refuses_o = oversized_q || wraps || !fits_direct_ways() || meets(
            Geometry.direct_base, SizeBytes) || meets(Geometry.register_base, RegisterWindowBytes);
      end

      ends_row = same_unit(first_q, row_last_q, SpanBytes);
      piece_valid_o = state_q == Offer && (flying_q == '0 || flying_outbound_q == outbound_q);
      piece_o.outbound = outbound_q;
      piece_o.ends_copy = ends_row && rows_q == 1;
      piece_o.first = first_q;
      piece_o.last = unit_first(first_q, SpanBytes) |
          unit_offset(ends_row ? row_last_q : '1, SpanBytes);
      piece_o.offset =
          unit_offset(unit_first(first_q, Geometry.beat_bytes) + distance_q, SizeBytes);
    end
    if (piece_retires_i) begin
      copy_finished_o |= piece_ends_copy_i;
      quiet_o &= !piece_ends_copy_i;
    end
  end

  assign refused_address_o = source_q;

  always_ff @(posedge clk_i) begin
    if (piece_taken_i != piece_retires_i) flying_q <= piece_taken_i ? flying_q + 1 : flying_q - 1;

    case (state_q)
      Idle: begin
        if (copy_valid_i) begin
          state_q <= copy_i.bytes == '0 || copy_i.rows == '0 ? Abandon : Check;
          outbound_q <= same_unit(copy_i.source, Geometry.direct_base, SizeBytes);
          oversized_q <= copy_i.bytes > SizeBytes;
          more_bytes_q <= $bits(more_bytes_q)'(copy_i.bytes - 1);
          rows_q <= copy_i.rows;
          source_q <= copy_i.source;
          destination_q <= copy_i.destination;
          source_stride_q <= copy_i.source_stride;
          destination_stride_q <= copy_i.destination_stride;
        end
      end

      Check: begin
        state_q    <= refuses_o ? Abandon : Offer;
        first_q    <= memory_row;
        row_last_q <= row_last;
        distance_q <= unit_offset(direct_row - memory_row, SizeBytes);
      end

      Offer: begin
        if (piece_taken_i) begin
          flying_outbound_q <= outbound_q;
          first_q <= unit_first(first_q, SpanBytes) + SpanBytes;
          if (ends_row) begin
            state_q       <= rows_q == 1 ? Idle : Check;
            rows_q        <= rows_q - 1;
            source_q      <= source_q + source_stride_q;
            destination_q <= destination_q + destination_stride_q;
          end
        end
      end

      default: if (flying_q == '0) state_q <= Idle;
    endcase

    if (!rst_ni) begin
      state_q  <= Idle;
      flying_q <= '0;
    end
  end

endmodule
