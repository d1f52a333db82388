// Firmware's side of a watch, read from the core's two ports: it learns the sub-page's index, then
// reads the store counter. After a write, no question about the sub-page may answer "unchanged".
module proof_memo_watch
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic            obi_req_i,
    input logic            obi_gnt_o,
    input address_t        obi_addr_i,
    input logic            obi_we_i,
    input logic     [ 3:0] obi_be_i,
    input logic     [31:0] obi_wdata_i,
    input logic            obi_rvalid_o,
    input logic     [31:0] obi_rdata_o,
    input logic            obi_err_o,

    input logic        ext_ready_o,
    input logic [ 2:0] ext_funct3_i,
    input logic [31:0] ext_rs1_i,
    input logic [31:0] ext_rs2_i,
    input logic [31:0] ext_result_o,
    input logic        ext_err_o,

    input  logic listed_i,
    input  logic writes_i,    // to the watched sub-page, by any means
    output logic restarts_o,
    output logic watching_o
);

  // The core's access, from its grant to its response.
  logic pending_q, write_q, whole_word_q;
  address_t address_q;
  logic [31:0] data_q, operand_q, since_register_q;

  function automatic logic reads(logic [11:0] offset);
    return pending_q && whole_word_q && !write_q && is_register(address_q, offset);
  endfunction

  function automatic logic writes(logic [11:0] offset);
    return pending_q && whole_word_q && write_q && is_register(address_q, offset);
  endfunction

  always_ff @(posedge clk_i) begin
    if (obi_rvalid_o) pending_q <= 1'b0;
    if (obi_req_i && obi_gnt_o) begin
      {pending_q, write_q, whole_word_q} <= {1'b1, obi_we_i, obi_be_i == '1};
      {address_q, data_q} <= {unit_first(obi_addr_i, 4), obi_wdata_i};
    end
    if (writes(RegMemoOperand)) operand_q <= data_q;
    if (writes(RegMemoSince)) since_register_q <= data_q;
    if (!rst_ni) {pending_q, operand_q, since_register_q} <= '0;
  end

  // An instruction is the same through the registers and through its own port.
  op_e op;
  logic [31:0] rs1, rs2, result;
  logic answers, fails;

  always_comb begin
    if (pending_q) begin
      {answers, fails, result} = {obi_rvalid_o, obi_err_o, obi_rdata_o};
      {op, rs1, rs2} = {OpAccess, operand_q, write_q ? data_q : since_register_q};
      if (reads(RegMemoStores)) op = OpNumStores;
      if (reads(RegMemoIndex)) op = OpGetIndex;
      if (writes(RegMemoIndex)) op = OpStoreIndex;
      if (reads(RegMemoSubPageUpdate)) op = OpSubPageUpdate;
      if (reads(RegMemoCheck)) op = OpCheck;
      if (reads(RegMemoStructureUpdate | {2'b00, address_q[9:0]})) begin
        {op, rs1[7:0]} = {OpStructureUpdate, address_q[9:2]};
      end
    end else begin
      {answers, fails, result} = {ext_ready_o, ext_err_o, ext_result_o};
      {rs1, rs2} = {ext_rs1_i, ext_rs2_i};
      op = ext_funct3_i > 3'(OpCheck) ? OpIllegal : op_e'(ext_funct3_i);
      if (op == OpSubPageUpdate && ext_rs2_i[0]) op = OpStructureUpdate;
    end
  end

  logic flushed_q, knows_index_q, written_q, begins;
  stamp_t since_q;

  assign restarts_o = writes(RegMemoDirectory);

  always_ff @(posedge clk_i) begin
    if (listed_i && writes(RegDtlbFlush)) flushed_q <= 1'b1;
    if (answers && op == OpStoreIndex) knows_index_q <= 1'b0;
    if (answers && !fails && flushed_q && is_watched(rs1)) begin
      if (op == OpStoreIndex && rs2[7:0] == WatchedIndex) knows_index_q <= 1'b1;
      if (op == OpGetIndex && result == 32'(WatchedIndex)) knows_index_q <= 1'b1;
    end
    if (answers && op == OpNumStores && knows_index_q && begins && !watching_o) begin
      {watching_o, since_q} <= {1'b1, stamp_t'(result)};
    end
    if (watching_o && writes_i) written_q <= 1'b1;
    if (restarts_o || !rst_ni) {flushed_q, knows_index_q, watching_o, written_q} <= '0;
  end

  logic checks, asks_sub_page, asks_structure;

  assign checks = op == OpCheck && has_index(rs1) && rs2 <= 32'(since_q);
  assign asks_sub_page = op == OpSubPageUpdate && is_watched(rs1);
  assign asks_structure = op == OpStructureUpdate && rs1[7:0] == WatchedIndex;

  always_comb begin
    if (rst_ni) begin
      if (writes(RegDtlbSatp)) KeepsItsPageTable : assume (data_q[19:0] == RootTable[31:12]);
      if (restarts_o) KeepsItsDirectory : assume (data_q[31:12] == RootDirectory[31:12]);
    end

    if (rst_ni && answers && !fails) begin
      if (op == OpNumStores) CountIsAStamp : assert (result < 2 ** StampBits - 1);
      if (written_q) begin
        if (checks) CheckSeesTheWrite : assert (result == 1);
        if (asks_sub_page) SubPageSeesTheWrite : assert (result > 32'(since_q));
        if (asks_structure) StructureSeesTheWrite : assert (result > 32'(since_q));
        ChangedByInstruction : cover (checks && ext_ready_o);
        ChangedByRegister : cover (asks_structure && obi_rvalid_o);
      end else if (watching_o) begin
        CheckSaysUnchanged : cover (checks && result == '0);
        SubPageSaysUnchanged : cover (asks_sub_page && result <= 32'(since_q));
      end
    end
  end

endmodule
