// Cuts a transfer into AXI bursts, at the multiples of the longest burst.
//
// A transfer lies in one span, so never crosses 4 KiB. It may begin in its middle: the beats from
// `start_i` on go first, then those before.
module spm_burst_splitter
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic clk_i,
    input logic rst_ni,

    input logic           load_i,   // only while `valid_o` is low
    input logic     [7:0] id_i,
    input logic     [2:0] size_i,
    input address_t       first_i,
    input address_t       start_i,
    input address_t       last_i,

    output logic       valid_o,
    input  logic       ready_i,
    output axi_burst_t burst_o
);

  localparam int unsigned BeatBytes = Geometry.beat_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned BurstBytes = Geometry.burst_bytes;

  logic [7:0] id_q;
  logic [2:0] size_q;
  logic wraps_q, last_burst;
  address_t address_q;
  address_t first_q, start_q, last_q;  // offsets in the span

  always_comb begin
    automatic address_t offset = 'x, burst_last = 'x;

    last_burst = 'x;
    burst_o = 'x;
    if (valid_o) begin
      offset = unit_offset(address_q, SpanBytes);
      last_burst = same_unit(offset, last_q, BurstBytes);
      burst_last = last_burst ? last_q : unit_last(offset, BurstBytes);
      burst_o = '{
          id: id_q,
          addr: address_q,
          len: 8'(burst_last / BeatBytes - offset / BeatBytes),
          size: size_q,
          cacheable: between(address_q, Geometry.cacheable_first, Geometry.cacheable_last)
      };
    end
  end

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      valid_o   <= 1'b1;
      id_q      <= id_i;
      size_q    <= size_i;
      address_q <= start_i;
      first_q   <= unit_offset(first_i, SpanBytes);
      start_q   <= unit_offset(start_i, SpanBytes);
      last_q    <= unit_offset(last_i, SpanBytes);
      wraps_q   <= unit_offset(first_i ^ start_i, SpanBytes) != '0;
    end else if (valid_o && ready_i) begin
      if (!last_burst) begin
        address_q <= unit_step(unit_first(address_q, BurstBytes), BurstBytes, SpanBytes);
      end else if (wraps_q) begin
        address_q <= unit_first(address_q, SpanBytes) | first_q;
        last_q    <= unit_offset(start_q - 1, SpanBytes);
        wraps_q   <= 1'b0;
      end else begin
        valid_o <= 1'b0;
      end
    end
    if (!rst_ni) valid_o <= 1'b0;
  end

endmodule
