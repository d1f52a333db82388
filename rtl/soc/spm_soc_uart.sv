// The eight byte registers of a 16550, in front of two byte streams. A wide access reaches the
// register at its lowest byte only.
//
// The line's rate and format belong to whatever takes the streams: the divisor and the control
// registers only keep their values. There is no interrupt. Unlike a 16550, it holds off a store
// to a busy transmitter, so a driver that does not poll loses nothing.
module spm_soc_uart (
    input logic clk_i,
    input logic rst_ni,

    input  logic        req_i,
    output logic        gnt_o,
    input  logic        high_i,   // selects registers 4 to 7
    input  logic        we_i,
    input  logic [ 3:0] be_i,
    input  logic [31:0] wdata_i,
    output logic [31:0] rdata_o,  // in the cycle of the request

    output logic       tx_valid_o,
    input  logic       tx_ready_i,
    output logic [7:0] tx_data_o,
    input  logic       rx_valid_i,
    output logic       rx_ready_o,
    input  logic [7:0] rx_data_i
);

  typedef enum logic [2:0] {
    Data,
    InterruptEnable,
    FifoControl,  // the interrupt identification, when read
    LineControl,
    ModemControl,
    LineStatus,
    ModemStatus,
    Scratch
  } register_e;

  localparam logic [7:0] Connected = 8'hb0;  // carrier, data set ready, clear to send

  logic [1:0][7:0] divisor_q;
  logic [7:0] interrupt_enable_q, line_control_q, modem_control_q, scratch_q;
  logic fifo_enable_q;

  logic [1:0] lane;
  register_e register;
  logic at_divisor, at_data;
  logic [7:0] value;

  assign lane = be_i[0] ? 2'd0 : be_i[1] ? 2'd1 : be_i[2] ? 2'd2 : {2{be_i[3]}};
  assign register = register_e'({high_i, lane});
  assign at_divisor = line_control_q[7] && register inside {Data, InterruptEnable};
  assign at_data = register == Data && !at_divisor;

  assign tx_valid_o = req_i && we_i && at_data;
  assign tx_data_o = wdata_i[8*lane+:8];
  assign rx_ready_o = req_i && !we_i && at_data;
  assign gnt_o = !(we_i && at_data) || tx_ready_i;
  assign rdata_o = {24'd0, at_divisor ? divisor_q[lane[0]] : value} << 8 * lane;

  always_comb begin
    unique case (register)
      Data: value = rx_valid_i ? rx_data_i : '0;
      InterruptEnable: value = interrupt_enable_q;
      FifoControl: value = {{2{fifo_enable_q}}, 6'd1};
      LineControl: value = line_control_q;
      ModemControl: value = modem_control_q;
      LineStatus: value = {1'b0, {2{tx_ready_i}}, 4'b0, rx_valid_i};
      ModemStatus: value = Connected;
      default: value = scratch_q;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {divisor_q, interrupt_enable_q, line_control_q, modem_control_q, scratch_q} <= '0;
      fifo_enable_q <= 1'b0;
    end else if (req_i && we_i && at_divisor) begin
      divisor_q[lane[0]] <= tx_data_o;
    end else if (req_i && we_i) begin
      case (register)
        InterruptEnable: interrupt_enable_q <= tx_data_o;
        FifoControl: fifo_enable_q <= tx_data_o[0];
        LineControl: line_control_q <= tx_data_o;
        ModemControl: modem_control_q <= tx_data_o;
        Scratch: scratch_q <= tx_data_o;
        default: ;
      endcase
    end
  end

endmodule
