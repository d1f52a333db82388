// The front end of copies: their registers, the queue of those that wait, and their tickets.
//
// Register writes end at least two cycles apart, so the queue has a copy before DMA_START pushes it.
module spm_copy_queue
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned Depth = 4
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    output logic  valid_o,
    output copy_t copy_o,
    input  logic  taken_i,
    input  logic  finished_i,
    output logic  idle_o
);

  copy_t copy_q;
  logic [31:0] started_q, finished_q;
  logic stores_q;  // the registers may have changed, or the queue's tail has moved
  logic pushes, full, empty;

  assign valid_o = !empty;
  assign quiet_o = !stores_q;

  // Fewer than 128 copies are queued or in flight.
  assign idle_o  = 7'(started_q) == 7'(finished_q);

  spm_fifo #(
      .Depth(Depth),
      .item_t(copy_t),
      .InBlockRam(1'b1)
  ) u_copies (
      .clk_i,
      .rst_ni,
      .store_i(stores_q),
      .push_i (pushes),
      .item_i (copy_q),
      .full_o (full),
      .pop_i  (taken_i),
      .head_o (copy_o),
      .empty_o(empty)
  );

  always_comb begin
    register_o = '0;
    pushes = 1'b0;
    if (register_i.write) begin
      pushes = register_i.offset == RegDmaStart && !full;
      register_o.stall = register_i.offset == RegDmaStart ? full :
          register_i.offset == RegDmaWait && !idle_o && $signed(finished_q - register_i.data) < 0;
    end else if (register_i.read) begin
      case (register_i.offset)
        RegDmaSource:            register_o.data = copy_q.source;
        RegDmaDestination:       register_o.data = copy_q.destination;
        RegDmaBytes:             register_o.data = copy_q.bytes;
        RegDmaRows:              register_o.data = copy_q.rows;
        RegDmaSourceStride:      register_o.data = copy_q.source_stride;
        RegDmaDestinationStride: register_o.data = copy_q.destination_stride;
        RegDmaStarted:           register_o.data = started_q;
        RegDmaFinished:          register_o.data = finished_q;
        default:                 ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    stores_q <= 1'b0;
    if (register_i.write) begin
      stores_q <= pushes || register_i.offset inside {[RegDmaSource : RegDmaDestinationStride]};
      case (register_i.offset)
        RegDmaSource:            copy_q.source <= register_i.data;
        RegDmaDestination:       copy_q.destination <= register_i.data;
        RegDmaBytes:             copy_q.bytes <= register_i.data;
        RegDmaRows:              copy_q.rows <= register_i.data;
        RegDmaSourceStride:      copy_q.source_stride <= register_i.data;
        RegDmaDestinationStride: copy_q.destination_stride <= register_i.data;
        RegDmaStart:             if (!full) started_q <= started_q + 1;
        default:                 ;
      endcase
    end
    if (finished_i) finished_q <= finished_q + 1;
    if (!rst_ni) begin
      copy_q     <= '{rows: 1, default: 0};
      stores_q   <= 1'b1;
      started_q  <= '0;
      finished_q <= '0;
    end
  end

endmodule
