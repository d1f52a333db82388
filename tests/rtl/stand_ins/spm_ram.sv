// A RAM that gives no more than spm_ram's contract promises. A lane that one port reads or writes
// while the other writes it gets the old bits, the new ones or random ones.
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

  // Counts a collision, and returns random bits.
  import "DPI-C" function int ram_collision();

  typedef logic [WordBits-1:0] word_t;

  word_t words[Words];

  function automatic word_t merged(word_t word, logic [Lanes-1:0] lanes, word_t data);
    for (int lane = 0; lane < Lanes; lane++) begin
      if (lanes[lane]) word[lane*LaneBits+:LaneBits] = data[lane*LaneBits+:LaneBits];
    end
    return word;
  endfunction

  // Only this block reads the words, so it may store them at once, which Verilates to faster code.
  always @(posedge clk_i) begin
    if (a_enable_i && b_enable_i && a_address_i == b_address_i && |{a_write_i, b_write_i}) begin
      automatic int bits = ram_collision();
      automatic word_t word = merged(words[a_address_i], a_write_i, a_data_i);
      automatic word_t noise = word_t'({(WordBits + 31) / 32{bits}});

      if (bits[31:30] == 0) noise = words[a_address_i];
      if (bits[31:30] == 1) noise = merged(word, b_write_i, b_data_i);
      if (a_write_i == '0) a_data_o <= merged(word, b_write_i, noise);
      if (b_write_i == '0) b_data_o <= merged(word, a_write_i, noise);
      words[a_address_i] = merged(merged(word, b_write_i, b_data_i), a_write_i & b_write_i, noise);
    end else begin
      if (a_enable_i) begin
        if (a_write_i == '0) a_data_o <= words[a_address_i];
        else words[a_address_i] = merged(words[a_address_i], a_write_i, a_data_i);
      end
      if (b_enable_i) begin
        if (b_write_i == '0) b_data_o <= words[b_address_i];
        else words[b_address_i] = merged(words[b_address_i], b_write_i, b_data_i);
      end
    end
  end

endmodule
