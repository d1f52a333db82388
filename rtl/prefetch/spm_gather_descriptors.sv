// The registers that describe up to four gathers, A[X[i]]: where X is, and how it selects from A.
module spm_gather_descriptors
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic clk_i,
    input logic rst_ni,

    input  register_request_t       register_i,
    output logic              [3:0] enabled_o,

    input  logic           looks_i,
    input  logic     [1:0] descriptor_i,
    input  address_t       address_i,
    output logic           matches_o,     // the address is in a block of its index array
    output address_t       base_o,
    output shape_t         shape_o
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);

  typedef logic [31-BlockBits:0] block_t;

  block_t firsts[4], lasts[4], block;
  address_t bases[4];
  logic [$bits(shape_t)-1:0] shapes[4];
  logic unused_read;

  assign block = block_t'(address_i >> BlockBits);
  assign unused_read = register_i.read;

  always_comb begin
    {matches_o, base_o, shape_o} = '0;
    if (looks_i) begin
      matches_o = enabled_o[descriptor_i] && block >= firsts[descriptor_i] &&
          block <= lasts[descriptor_i];
      base_o = bases[descriptor_i];
      shape_o = shapes[descriptor_i];
    end
  end

  always_ff @(posedge clk_i) begin
    if (register_i.write) begin
      automatic logic [ 1:0] descriptor = register_i.offset[3:2];
      automatic logic [31:0] data = register_i.data;

      if (register_i.offset == RegGatherEnable) enabled_o <= 4'(data);
      case (register_i.offset & ~12'hf)
        RegGatherFirst: firsts[descriptor] <= block_t'(data >> BlockBits);
        RegGatherLast: lasts[descriptor] <= block_t'(data >> BlockBits);
        RegGatherBase: bases[descriptor] <= data;
        RegGatherShape: shapes[descriptor] <= {(data & ShapeHalfword) != '0, data[22:0]};
        default: ;
      endcase
    end
    if (!rst_ni) enabled_o <= '0;
  end

endmodule
