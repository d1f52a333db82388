// The one RAM wrapper: synchronous and true dual port, with a write enable for each lane. Replace
// this file to use a vendor's macro.
//
// An enabled port reads when none of its lanes is written, and its output then holds until its next
// read. Nothing uses a lane that was read or written in the cycle in which the other port wrote it.
module spm_ram #(
    parameter  int unsigned Words       = 512,
    parameter  int unsigned Lanes       = 1,
    parameter  int unsigned LaneBits    = 8,
    localparam int unsigned WordBits    = Lanes * LaneBits,
    localparam int unsigned AddressBits = spm_pkg::index_bits(Words)
) (
    input logic clk_i,

    input  logic                   a_enable_i,
    input  logic [      Lanes-1:0] a_write_i,
    input  logic [AddressBits-1:0] a_address_i,
    input  logic [   WordBits-1:0] a_data_i,
    output logic [   WordBits-1:0] a_data_o,

    input  logic                   b_enable_i,
    input  logic [      Lanes-1:0] b_write_i,
    input  logic [AddressBits-1:0] b_address_i,
    input  logic [   WordBits-1:0] b_data_i,
    output logic [   WordBits-1:0] b_data_o
);

  (* no_rw_check, ram_style = "block" *) logic [WordBits-1:0] words[Words];

  // As no collision counts, a lane may be stored at once. Verilator would otherwise test a flag for
  // every lane in every cycle. Synthesis finds a RAM only in the delayed form.
`ifdef VERILATOR
  `define SPM_RAM_STORE(target, value) target = value
  /* verilator lint_off BLKSEQ */
`else
  `define SPM_RAM_STORE(target, value) target <= value
`endif

  always @(posedge clk_i) begin
    if (a_enable_i) begin
      if (a_write_i == '0) begin
        a_data_o <= words[a_address_i];
      end else begin
        for (int lane = 0; lane < Lanes; lane++) begin
          if (a_write_i[lane]) begin
            `SPM_RAM_STORE(words[a_address_i][lane*LaneBits+:LaneBits],
                           a_data_i[lane*LaneBits+:LaneBits]);
          end
        end
      end
    end
  end

  always @(posedge clk_i) begin
    if (b_enable_i) begin
      if (b_write_i == '0) begin
        b_data_o <= words[b_address_i];
      end else begin
        for (int lane = 0; lane < Lanes; lane++) begin
          if (b_write_i[lane]) begin
            `SPM_RAM_STORE(words[b_address_i][lane*LaneBits+:LaneBits],
                           b_data_i[lane*LaneBits+:LaneBits]);
          end
        end
      end
    end
  end

  /* verilator lint_on BLKSEQ */
  `undef SPM_RAM_STORE

endmodule
