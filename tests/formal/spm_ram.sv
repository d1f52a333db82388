// Stands in for spm_ram, and promises less. It keeps only its first KEPT_WORDS words, at most four
// and written whole. Any other reads as anything, as does one that the other port is writing.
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

  localparam int KeptWords = `KEPT_WORDS;

  logic [3:0][WordBits-1:0] words;
  logic [WordBits-1:0] any_a, any_b, any_word;
  logic a_reads, b_reads, a_writes, b_writes, meet;

  assign a_reads = a_enable_i && a_write_i == '0;
  assign b_reads = b_enable_i && b_write_i == '0;
  assign a_writes = a_enable_i && !a_reads;
  assign b_writes = b_enable_i && !b_reads;
  assign meet = a_address_i == b_address_i;

  always_ff @(posedge clk_i) begin
    if (a_reads) a_data_o <= any_a;
    if (b_reads) b_data_o <= any_b;
    for (int i = 0; i < KeptWords; i++) begin
      if (32'(a_address_i) == i) begin
        if (a_reads && !(b_writes && meet)) a_data_o <= words[i];
        if (a_writes) words[i] <= a_data_i;
      end
      if (32'(b_address_i) == i) begin
        if (b_reads && !(a_writes && meet)) b_data_o <= words[i];
        if (b_writes) words[i] <= a_writes && meet ? any_word : b_data_i;
      end
    end
  end

endmodule
