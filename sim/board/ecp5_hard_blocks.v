// The ECP5's block RAM and multiplier, for which Yosys has no simulation models. They cover the
// modes that Yosys maps to (its brams_16kd.txt and dsp_map_18x18.v): no output or pipeline
// registers, no chip selects, and RAM that starts as zeros.

module DP16KD #(
    parameter DATA_WIDTH_A = 18,
    parameter DATA_WIDTH_B = 18,
    parameter [8*15-1:0] WRITEMODE_A = "NORMAL",
    parameter [8*15-1:0] WRITEMODE_B = "NORMAL",
    parameter [63:0] REGMODE_A = 0, REGMODE_B = 0, CSDECODE_A = 0, CSDECODE_B = 0, GSR = 0,
    parameter [63:0] CLKAMUX = 0, CLKBMUX = 0, RESETMODE = 0, ASYNC_RESET_RELEASE = 0
) (
    input CLKA, CEA, WEA, RSTA, OCEA, CSA2, CSA1, CSA0,
    input ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0,
        DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5,
        DIA4, DIA3, DIA2, DIA1, DIA0,
    output DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5,
        DOA4, DOA3, DOA2, DOA1, DOA0,
    input CLKB, CEB, WEB, RSTB, OCEB, CSB2, CSB1, CSB0,
    input ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0,
        DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5,
        DIB4, DIB3, DIB2, DIB1, DIB0,
    output DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5,
        DOB4, DOB3, DOB2, DOB1, DOB0
);

  wire [13:0] address_a = {
      ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0
  };
  wire [17:0] in_a = {
      DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5, DIA4,
      DIA3, DIA2, DIA1, DIA0
  };
  wire [13:0] address_b = {
      ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0
  };
  wire [17:0] in_b = {
      DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4,
      DIB3, DIB2, DIB1, DIB0
  };

  // At 36 bits, port A only writes, port B only reads, and each takes the data pins of both.
  reg [35:0] out_a, out_b;

  assign {
      DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4,
      DOA3, DOA2, DOA1, DOA0
  } = DATA_WIDTH_B == 36 ? out_b[17:0] : out_a[17:0];
  assign {
      DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4,
      DOB3, DOB2, DOB1, DOB0
  } = DATA_WIDTH_B == 36 ? out_b[35:18] : out_b[17:0];

  reg [35:0] rows[0:511];

  // Where a word starts in its row. Widths below 9 leave out each ninth bit.
  function automatic integer offset(input integer width, input [13:0] address);
    integer data_bits, first;
    data_bits = width - width / 9;
    first = address[4:0] / data_bits * data_bits;
    offset = first + first / 8;
  endfunction

  function automatic [35:0] word_mask(input integer width);
    word_mask = ~36'd0 >> 36 - width;
  endfunction

  // From 18 bits up, the low address bits enable the bytes.
  function automatic [35:0] write_mask(input integer width, input [13:0] address);
    write_mask = {{9{address[3]}}, {9{address[2]}}, {9{address[1]}}, {9{address[0]}}};
    write_mask = (width < 18 ? ~36'd0 : write_mask) & word_mask(width);
  endfunction

  task automatic access(input integer width, input [8*15-1:0] mode, input [35:0] old_row,
                        input [13:0] address, input write, input [35:0] in, inout [35:0] out);
    integer at;
    reg [35:0] mask;
    at = offset(width, address);
    mask = write ? write_mask(width, address) << at : 0;
    rows[address[13:5]] = rows[address[13:5]] & ~mask | in << at & mask;
    if (!write || mode == "READBEFOREWRITE") out = old_row >> at & word_mask(width);
    else if (mode == "WRITETHROUGH") out = rows[address[13:5]] >> at & word_mask(width);
  endtask

  // The design has one clock.
  always @(posedge CLKA) begin : edge_of_both_ports
    reg [35:0] row_a, row_b, next_a, next_b;
    row_a = rows[address_a[13:5]];
    row_b = rows[address_b[13:5]];
    next_a = out_a;
    next_b = out_b;
    if (CEA) access(DATA_WIDTH_A, WRITEMODE_A, row_a, address_a, WEA, {in_b, in_a}, next_a);
    if (CEB) access(DATA_WIDTH_B, WRITEMODE_B, row_b, address_b, WEB, {18'd0, in_b}, next_b);
    out_a <= RSTA ? 0 : next_a;
    out_b <= RSTB ? 0 : next_b;
  end

endmodule

module MULT18X18D (
    input SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
    input C17, C16, C15, C14, C13, C12, C11, C10, C9, C8, C7, C6, C5, C4, C3, C2, C1, C0,
    input A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4, A3, A2, A1, A0,
    input B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4, B3, B2, B1, B0,
    output P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19,
        P18, P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0
);

  wire [17:0] a = {
      A17, A16, A15, A14, A13, A12, A11, A10, A9, A8, A7, A6, A5, A4, A3, A2, A1, A0
  };
  wire [17:0] b = {
      B17, B16, B15, B14, B13, B12, B11, B10, B9, B8, B7, B6, B5, B4, B3, B2, B1, B0
  };

  assign {
      P35, P34, P33, P32, P31, P30, P29, P28, P27, P26, P25, P24, P23, P22, P21, P20, P19, P18,
      P17, P16, P15, P14, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, P0
  } = {{18{SIGNEDA & A17}}, a} * {{18{SIGNEDB & B17}}, b};

endmodule
