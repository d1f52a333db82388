// The registers of the DTLB and the memo unit, and the operation that an access to one stands for.
module spm_memo_regs
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned SubPages  = 16,
    parameter int unsigned StampBits = 24
) (
    input logic clk_i,
    input logic rst_ni,

    input  register_request_t        register_i,
    output op_e                      op_o,
    output logic              [31:0] data_o,
    output logic              [31:0] rs1_o,
    output logic              [31:0] rs2_o,

    input logic [2:0] fault_i,  // 0 for none

    output logic  translating_o,
    output page_t root_o,
    output logic  tracking_o,
    output page_t directory_o,
    output logic  flushes_o
);

  logic [31:0] operand_q, since_q;
  logic [2:0] fault_q;
  logic [20:0] satp_q, directory_q;  // each a page below its enable

  assign {translating_o, root_o}   = satp_q;
  assign {tracking_o, directory_o} = directory_q;

  always_comb begin
    op_o = op_e'('x);
    data_o = 'x;
    rs1_o = 'x;
    rs2_o = 'x;
    flushes_o = 1'b0;
    if (register_i.write) begin
      flushes_o = register_i.offset inside {RegDtlbSatp, RegDtlbFlush};
      rs1_o = operand_q;
      rs2_o = register_i.data;
      case (register_i.offset)
        RegMemoIndex:                                op_o = OpStoreIndex;
        RegMemoDirectory:                            op_o = OpRestart;
        RegDmaStart, RegRangeCommand, RegDirectWays: op_o = OpRange;
        default:                                     op_o = OpRegister;
      endcase
    end else if (register_i.read) begin
      op_o   = OpRegister;
      data_o = '0;
      rs1_o  = operand_q;
      rs2_o  = since_q;
      case (register_i.offset)
        RegDtlbSatp:          data_o = {translating_o, 11'd0, root_o};
        RegDtlbFault:         data_o = 32'(fault_q);
        RegMemoDirectory:     data_o = {directory_o, 11'd0, tracking_o};
        RegMemoSubPageBytes:  data_o = PageBytes / SubPages;
        RegMemoNever:         data_o = 2 ** StampBits - 1;
        RegMemoOperand:       data_o = operand_q;
        RegMemoSince:         data_o = since_q;
        RegMemoIndex:         op_o = OpGetIndex;
        RegMemoSubPageUpdate: op_o = OpSubPageUpdate;
        RegMemoCheck:         op_o = OpCheck;
        RegMemoStores:        op_o = OpNumStores;
        default:              ;
      endcase
      if (register_i.offset >= RegMemoStructureUpdate) begin
        op_o = OpStructureUpdate;
        rs1_o[7:0] = register_i.offset[9:2];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (register_i.write) begin
      if (register_i.offset == RegDtlbSatp) satp_q <= {register_i.data[31], register_i.data[19:0]};
      if (register_i.offset == RegMemoDirectory) begin
        directory_q <= {register_i.data[0], register_i.data[31:12]};
      end
      if (register_i.offset == RegMemoOperand) operand_q <= register_i.data;
      if (register_i.offset == RegMemoSince) since_q <= register_i.data;
    end
    if (fault_i != '0) fault_q <= fault_i;
    if (!rst_ni) {satp_q, directory_q, operand_q, since_q, fault_q} <= '0;
  end

endmodule
