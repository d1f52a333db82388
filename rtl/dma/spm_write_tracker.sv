// The writes that memory has yet to acknowledge. They share one AXI ID, so they end in order.
//
// AXI does not order a read after a write, so no read starts while a write overlaps it. Copies are
// compared by span, everything else by block.
module spm_write_tracker
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  logic     push_i,
    input  write_e   kind_i,
    input  logic     ends_copy_i,
    input  address_t first_i,
    input  address_t last_i,
    output logic     full_o,
    output logic     empty_o,

    input  logic     query_i,
    input  logic     query_span_i,
    input  address_t query_address_i,
    output logic     overlaps_o,

    input logic       axi_b_valid_i,
    input logic [1:0] axi_b_resp_i,

    // The oldest write, in the cycle after a response.
    output logic     retires_o,
    output logic     fails_o,      // one of its bursts, now
    output write_e   kind_o,
    output logic     ends_copy_o,
    output address_t address_o
);

  localparam int unsigned Writes = Geometry.writes;
  localparam int unsigned BurstBytes = Geometry.burst_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned SpanBursts = SpanBytes > BurstBytes ? SpanBytes / BurstBytes : 1;

  typedef logic [index_bits(SpanBursts)-1:0] burst_t;

  logic [Writes-1:0] busy_q, copy_q;
  logic ends_copy_q[Writes];
  logic [$bits(write_e)-1:0] kind_q[Writes];
  address_t address_q[Writes];
  burst_t last_burst_q[Writes], answered_q;
  logic [$clog2(Writes)-1:0] oldest_q, next_q;
  logic response_q;

  assign full_o  = busy_q[next_q];
  assign empty_o = !busy_q[oldest_q];
  assign quiet_o = !response_q;

  always_comb begin
    retires_o = 1'b0;
    kind_o = write_e'('x);
    ends_copy_o = 'x;
    if (response_q) begin
      retires_o = answered_q == last_burst_q[oldest_q];
      kind_o = write_e'(kind_q[oldest_q]);
      ends_copy_o = ends_copy_q[oldest_q];
    end
  end

  // A second copy of the addresses spares a wide multiplexer.
  spm_table #(
      .Words   (Writes),
      .WordBits(32)
  ) u_addresses (
      .clk_i,
      .write_i      (push_i),
      .write_index_i(next_q),
      .word_i       (unit_first(first_i, Geometry.block_bytes)),
      .read_i       (axi_b_valid_i),
      .read_index_i (retires_o ? oldest_q + 1'b1 : oldest_q),
      .word_o       (address_o)
  );

  always_comb begin
    overlaps_o = 1'b0;
    if (query_i && !empty_o) begin
      for (int i = 0; i < Writes; i++) begin
        if (busy_q[i] && same_unit(address_q[i], query_address_i, SpanBytes)) begin
          overlaps_o |= query_span_i || copy_q[i] ||
              same_unit(address_q[i], query_address_i, Geometry.block_bytes);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    response_q <= axi_b_valid_i;
    fails_o <= axi_b_valid_i && axi_b_resp_i >= 2'b10;

    if (push_i) begin
      next_q <= next_q + 1'b1;
      busy_q[next_q] <= 1'b1;
      copy_q[next_q] <= kind_i == WriteCopy;
      kind_q[next_q] <= kind_i;
      ends_copy_q[next_q] <= ends_copy_i;
      address_q[next_q] <= unit_first(first_i, Geometry.block_bytes);
      last_burst_q[next_q] <= burst_t'(unit_offset(
          last_i, SpanBytes
      ) / BurstBytes - unit_offset(
          first_i, SpanBytes
      ) / BurstBytes);
    end

    if (response_q) begin
      answered_q <= retires_o ? '0 : answered_q + 1'b1;
      if (retires_o) begin
        oldest_q <= oldest_q + 1'b1;
        busy_q[oldest_q] <= 1'b0;
      end
    end

    if (!rst_ni) begin
      response_q <= 1'b0;
      fails_o    <= 1'b0;
      busy_q     <= '0;
      oldest_q   <= '0;
      next_q     <= '0;
      answered_q <= '0;
    end
  end

endmodule
