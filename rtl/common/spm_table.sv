// A block RAM with one port that writes and one that reads. A word comes in the cycle after its read,
// and holds until the next. It is unknown if it was being written.
module spm_table #(
    parameter  int unsigned Words     = 16,
    parameter  int unsigned WordBits  = 8,
    localparam int unsigned IndexBits = spm_pkg::index_bits(Words)
) (
    input logic clk_i,

    input logic                 write_i,
    input logic [IndexBits-1:0] write_index_i,
    input logic [ WordBits-1:0] word_i,

    input  logic                 read_i,
    input  logic [IndexBits-1:0] read_index_i,
    output logic [ WordBits-1:0] word_o
);

  logic [WordBits-1:0] unused_word;

  spm_ram #(
      .Words   (Words),
      .LaneBits(WordBits)
  ) u_ram (
      .clk_i,
      .a_enable_i (read_i),
      .a_write_i  ('0),
      .a_address_i(read_index_i),
      .a_data_i   ('0),
      .a_data_o   (word_o),
      .b_enable_i (write_i),
      .b_write_i  (1'b1),
      .b_address_i(write_index_i),
      .b_data_i   (word_i),
      .b_data_o   (unused_word)
  );

endmodule
