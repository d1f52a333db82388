// The Markov chain on deltas: which step in blocks follows the last step, and the last two.
//
// Each row holds one step and its confidence, and has no tag. The longer history is believed first.
module spm_delta_table
  import spm_pkg::*;
(
    input logic clk_i,

    input logic       clearing_i,
    input logic [6:0] clear_index_i,

    input logic   read_i,
    input delta_t last_i,
    input delta_t before_i,

    // In the cycle after a read, with the same history.
    input  logic   train_i,
    input  delta_t seen_i,
    input  logic   asks_i,
    output logic   predicts_o,
    output delta_t next_o
);

  typedef struct packed {
    logic [1:0] confidence;
    delta_t     delta;
  } row_t;

  row_t short_row, long_row, short_row_d, long_row_d;
  logic [6:0] short_index, long_index;
  logic writes;

  function automatic logic [6:0] index_of(logic [12:0] key);
    return clearing_i ? clear_index_i : key[6:0] ^ 7'(key[12:7]);
  endfunction

  function automatic row_t trained(row_t row);
    if (!train_i) return '0;
    if (row.delta == seen_i) row.confidence += 2'(row.confidence != '1);
    else if (row.confidence != '0) row.confidence -= 1'b1;
    else row.delta = seen_i;
    return row;
  endfunction

  assign writes = train_i || clearing_i;

  always_comb begin
    predicts_o = 'x;
    next_o = 'x;
    if (asks_i) begin
      predicts_o = long_row.confidence != '0 || short_row.confidence != '0;
      next_o = long_row.confidence != '0 ? long_row.delta : short_row.delta;
    end
  end

  always_comb begin
    short_index = 'x;
    long_index  = 'x;
    short_row_d = 'x;
    long_row_d  = 'x;
    if (read_i || writes) begin
      short_index = index_of({3'b0, last_i});
      long_index  = index_of({3'b0, last_i} ^ {before_i, 3'b0});
      short_row_d = trained(short_row);
      long_row_d  = trained(long_row);
    end
  end

  spm_ram #(
      .Words   (256),
      .LaneBits($bits(row_t))
  ) u_rows (
      .clk_i,
      .a_enable_i (read_i || writes),
      .a_write_i  (writes),
      .a_address_i({1'b0, short_index}),
      .a_data_i   (short_row_d),
      .a_data_o   (short_row),
      .b_enable_i (read_i || writes),
      .b_write_i  (writes),
      .b_address_i({1'b1, long_index}),
      .b_data_i   (long_row_d),
      .b_data_o   (long_row)
  );

endmodule
