// Which part of the address map an address lies in. With no output high, it is uncached.
module spm_region
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input  address_t address_i,
    output logic     direct_o,
    output logic     registers_o,
    output logic     managed_o
);

  assign direct_o = (address_i ^ Geometry.direct_base) < Geometry.size_bytes;
  assign registers_o = (address_i ^ Geometry.register_base) < RegisterWindowBytes;
  assign managed_o = !direct_o && !registers_o && between(
      address_i, Geometry.cacheable_first, Geometry.cacheable_last
  );

endmodule
