// The registers that belong to no one block: identity, geometry, the read limit and errors.
module spm_regs
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry,
    parameter logic [31:0] Features = '0
) (
    input logic clk_i,
    input logic rst_ni,

    input  register_request_t        register_i,
    output register_response_t       register_o,
    output logic               [5:0] read_limit_o,

    input  dma_faults_t faults_i,
    input  logic        refused_i,
    input  address_t    refused_address_i,
    output logic        error_o
);

  logic [15:0] latency_cycles_q;
  logic [3:0] errors_q;
  address_t error_address_q;

  assign error_o = errors_q != '0;

  always_comb begin
    register_o = '0;
    if (register_i.read) begin
      case (register_i.offset)
        RegId:             register_o.data = IdValue;
        RegSizeBytes:      register_o.data = Geometry.size_bytes;
        RegBlockBytes:     register_o.data = Geometry.block_bytes;
        RegWays:           register_o.data = Geometry.ways;
        RegFeatures:       register_o.data = Features;
        RegDirectBase:     register_o.data = Geometry.direct_base;
        RegCacheableFirst: register_o.data = Geometry.cacheable_first;
        RegCacheableLast:  register_o.data = Geometry.cacheable_last;
        RegLatencyCycles:  register_o.data = 32'(latency_cycles_q);
        RegReadLimit:      register_o.data = 32'(read_limit_o);
        RegError:          register_o.data = 32'(errors_q);
        RegErrorAddress:   register_o.data = error_address_q;
        default:           ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    automatic logic [3:0] kept = errors_q;

    if (register_i.write) begin
      if (register_i.offset == RegError) kept &= ~4'(register_i.data);
      if (register_i.offset == RegLatencyCycles) latency_cycles_q <= 16'(register_i.data);
      if (register_i.offset == RegReadLimit) begin
        read_limit_o <= register_i.data == '0 ? 6'd1 :
            register_i.data > Geometry.reads ? 6'(Geometry.reads) : 6'(register_i.data);
      end
    end

    errors_q <= kept;
    if (faults_i.write_back || faults_i.copy_read || faults_i.copy_write || refused_i) begin
      errors_q <= kept | 4'((faults_i.write_back ? ErrorWriteBack : '0) |
          (faults_i.copy_read ? ErrorCopyRead : '0) | (faults_i.copy_write ? ErrorCopyWrite : '0) |
          (refused_i ? ErrorCopyRefused : '0));
      if (kept == '0) error_address_q <= refused_i ? refused_address_i : faults_i.address;
    end

    if (!rst_ni) begin
      latency_cycles_q <= 16'd200;
      read_limit_o     <= 6'(Geometry.reads - 1);
      errors_q         <= '0;
      error_address_q  <= '0;
    end
  end

endmodule
