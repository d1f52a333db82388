// Copies leave their queue in order, as their registers were at DMA_START, which waits when full.
module proof_copy_queue
  import spm_pkg::*;
  import spm_regs_pkg::*;
(
    input logic clk_i
);

  localparam int unsigned Depth = 2;

  logic rst_ni, quiet_o, valid_o, taken_i, finished_i, idle_o, starts;
  logic [$clog2(Depth):0] count;
  register_request_t register_i;
  register_response_t register_o;
  copy_t copy_o;

  // The lowest bit of each field stands for it.
  localparam logic [11:0] Offsets[6] = '{
      RegDmaDestinationStride,
      RegDmaSourceStride,
      RegDmaRows,
      RegDmaBytes,
      RegDmaDestination,
      RegDmaSource
  };

  logic [5:0] written_q, head;
  logic was_answered_q;

  assign starts = register_i.write && register_i.offset == RegDmaStart;
  assign head = {
    copy_o.source[0],
    copy_o.destination[0],
    copy_o.bytes[0],
    copy_o.rows[0],
    copy_o.source_stride[0],
    copy_o.destination_stride[0]
  };

  always_ff @(posedge clk_i) begin
    was_answered_q <= !rst_ni || (register_i.write && !register_o.stall);
    for (int i = 0; i < 6; i++) begin
      if (register_i.write && register_i.offset == Offsets[i]) written_q[i] <= register_i.data[0];
      if (!rst_ni) written_q[i] <= Offsets[i] == RegDmaRows;
    end
  end

  proof_reset u_reset (.*);

  spm_copy_queue #(.Depth(Depth)) u_dut (.*);

  proof_order #(
      .Depth(Depth),
      .Bits (6)
  ) u_order (
      .push_i (starts && !register_o.stall),
      .item_i (written_q),
      .pop_i  (taken_i),
      .head_i (head),
      .valid_i(valid_o),
      .count_o(count),
      .*
  );

  always_comb begin
    if (rst_ni) begin
      IsGrantedFirst : assume (!was_answered_q || !register_i.write);
      TakesWhatIsThere : assume (!taken_i || valid_o);
      if (starts) WaitsOnlyWhenFull : assert (register_o.stall == (32'(count) == Depth));
      Waits : cover (starts && register_o.stall);
    end
  end

endmodule
