// Follows the core through each data structure, and notices when it moves to another block.
//
// A structure is a registered address range. With none registered, the 64 KiB regions of memory are
// hashed onto the same streams.
module spm_markov_streams
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input logic clk_i,
    input logic rst_ni,

    input  register_request_t       register_i,
    output logic              [7:0] registered_o,

    input logic     active_i,
    input logic     forget_i,
    input address_t address_i,
    input logic     served_i,

    output logic     moves_o,
    output logic     from_known_o,
    output address_t from_o
);

  localparam int unsigned Streams = 8;
  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);

  typedef logic [31-BlockBits:0] block_t;

  block_t first_q[Streams], last_q[Streams], current_q[Streams], block;
  logic [Streams-1:0] known_q;
  logic [2:0] stream;

  assign block = block_t'(address_i >> BlockBits);

  always_comb begin
    automatic logic owned = 'x;

    stream = 'x;
    from_known_o = 'x;
    from_o = 'x;
    moves_o = 1'b0;
    if (served_i && active_i) begin
      owned  = registered_o == '0;
      stream = '0;
      if (owned) begin
        for (int shift = 16; shift < 32; shift += 3) stream ^= 3'(address_i >> shift);
      end else begin
        for (int i = Streams - 1; i >= 0; i--) begin
          if (registered_o[i]) begin
            if (block >= first_q[i] && block <= last_q[i]) begin
              owned  = 1'b1;
              stream = 3'(i);
            end
          end
        end
      end
      from_known_o = known_q[stream];
      from_o = 32'(current_q[stream]) << BlockBits;
      moves_o = owned && (!from_known_o || current_q[stream] != block);
    end
  end

  always_ff @(posedge clk_i) begin
    if (moves_o) begin
      known_q[stream]   <= 1'b1;
      current_q[stream] <= block;
    end

    if (register_i.write) begin
      if (register_i.offset[11:5] == RegStructureFirst[11:5]) begin
        first_q[register_i.offset[4:2]] <= block_t'(register_i.data >> BlockBits);
      end
      if (register_i.offset[11:5] == RegStructureLast[11:5]) begin
        last_q[register_i.offset[4:2]] <= block_t'(register_i.data >> BlockBits);
      end
      if (register_i.offset == RegStructureEnable) begin
        registered_o <= 8'(register_i.data);
        known_q <= '0;
      end
      if (forget_i) known_q <= '0;
    end

    if (!rst_ni) begin
      registered_o <= '0;
      known_q <= '0;
    end
  end

  logic unused_read;
  assign unused_read = register_i.read;

endmodule
