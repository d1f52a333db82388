// The trigger queue keeps its order, and drops a trigger only when it is full and nothing leaves.
module proof_trigger_queue
  import spm_pkg::*;
(
    input logic clk_i
);

  localparam int unsigned Depth = 8;

  logic rst_ni, push_i, ready_i, valid_o, drops;
  logic [$clog2(Depth):0] count;
  source_e source_i, source_o;
  address_t address_i, address_o;

  assign drops = push_i && 32'(count) == Depth && !ready_i;

  proof_reset u_reset (.*);

  spm_trigger_queue u_dut (.*);

  proof_order #(
      .Depth(Depth)
  ) u_order (
      .push_i (push_i && !drops),
      .item_i (address_i[31]),
      .pop_i  (valid_o && ready_i),
      .head_i (address_o[31]),
      .valid_i(valid_o),
      .count_o(count),
      .*
  );

  always_comb if (rst_ni) Drops : cover (drops);

endmodule
