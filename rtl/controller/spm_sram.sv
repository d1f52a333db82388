// The data of all ways. The core's port reads a word of every way, and picks or writes one a cycle
// later. The DMA's port moves whole beats. Offsets count bytes from the start of way 0.
module spm_sram
  import spm_pkg::*;
#(
    parameter  geometry_t   Geometry  = DefaultGeometry,
    localparam int unsigned BeatBytes = Geometry.beat_bytes
) (
    input logic clk_i,

    input  logic                         core_enable_i,
    input  address_t                     core_ram_address_i,
    input  address_t                     core_address_i,      // of the read in the cycle before
    input  way_t                         core_way_i,          // to read from
    input  logic     [Geometry.ways-1:0] core_write_i,
    input  logic     [              3:0] core_byte_enable_i,
    input  logic     [             31:0] core_data_i,
    output logic     [             31:0] core_data_o,

    input  logic                       dma_read_i,
    input  address_t                   dma_read_offset_i,
    output logic     [8*BeatBytes-1:0] dma_data_o,
    input  logic     [  BeatBytes-1:0] dma_write_i,         // never with a read
    input  address_t                   dma_write_offset_i,
    input  logic     [8*BeatBytes-1:0] dma_data_i
);

  localparam int unsigned Ways = Geometry.ways;
  localparam int unsigned WayBits = index_bits(Ways);
  localparam int unsigned Beats = Geometry.way_bytes / BeatBytes;
  localparam int unsigned BeatBits = index_bits(Beats);

  logic [8*BeatBytes-1:0] core_beats[Ways];
  logic [8*BeatBytes-1:0] dma_beats[Ways];
  logic [BeatBytes-1:0] core_lanes;
  logic [Ways-1:0] dma_ways;
  logic [WayBits-1:0] dma_way, read_way_q;
  address_t core_lane, dma_offset;

  assign core_lane   = core_address_i & (BeatBytes - 4);
  assign core_lanes  = BeatBytes'(core_byte_enable_i) << core_lane;
  assign core_data_o = 32'(core_beats[32'(core_way_i)%Ways] >> (8 * core_lane));

  always_comb begin
    dma_ways = '0;
    dma_way = 'x;
    dma_offset = 'x;
    if (dma_read_i || dma_write_i != '0) begin
      dma_offset = dma_read_i ? dma_read_offset_i : dma_write_offset_i;
      dma_way = WayBits'(unit_offset(dma_offset, Geometry.size_bytes) / Geometry.way_bytes);
      dma_ways = Ways'(1) << dma_way;
    end
  end

  assign dma_data_o = dma_beats[read_way_q];

  always_ff @(posedge clk_i) begin
    if (dma_read_i) read_way_q <= dma_way;
  end

  for (genvar way = 0; way < Ways; way++) begin : gen_ways
    spm_ram #(
        .Words(Beats),
        .Lanes(BeatBytes)
    ) u_ram (
        .clk_i,
        .a_enable_i (core_enable_i),
        .a_write_i  (core_write_i[way] ? core_lanes : '0),
        .a_address_i(BeatBits'(core_ram_address_i / BeatBytes)),
        .a_data_i   ({BeatBytes / 4{core_data_i}}),
        .a_data_o   (core_beats[way]),
        .b_enable_i (dma_ways[way]),
        .b_write_i  (dma_write_i),
        .b_address_i(BeatBits'(dma_offset / BeatBytes)),
        .b_data_i   (dma_data_i),
        .b_data_o   (dma_beats[way])
    );
  end

endmodule
