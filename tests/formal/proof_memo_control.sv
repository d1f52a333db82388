// The part of proof_memo_lemmas which says that the front serves what the core asked for.
module proof_memo_control
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic applies_i,
    input front_t front,
    input refill_t refill,
    input stamper_t stamper
);

  logic serves_access, serves_register, finds_entry, is_store, names_own_register, is_range_write;

  assign finds_entry = front.lookup || front.refill;
  assign serves_access = finds_entry && u_dut.op_q == OpAccess;
  assign serves_register = front.decode && !u_dut.is_instruction_q;
  assign is_store = u_dut.write_q && u_dut.byte_enable_q == '1;
  assign is_range_write = is_store && changes_memory(u_dut.address_q);
  assign names_own_register = u_watch.whole_word_q && (same_unit(
      u_watch.address_q, RegisterBase + 32'(RegDtlbSatp), 64
  ) || same_unit(
      u_watch.address_q, RegisterBase + 32'(RegMemoStructureUpdate), 1024
  ));

  always_comb begin
    if (applies_i) begin
      StatesExist : assert (front != '0 && refill != '0 && stamper != '0);
      StatesNest :
      assert ((refill.idle || front.refill || stamper.page) && (stamper.idle || front.range));
      PendingIsOutstanding : assert (u_watch.pending_q == u_obi.outstanding_q);
      PendingIsServed :
      assert (u_watch.pending_q == (front.idle ? u_memory.busy_q : !u_dut.is_instruction_q));
      if (u_watch.pending_q) PendingIsAWord : assert (u_watch.address_q[1:0] == '0);
      RegistersAreMirrored :
      assert (u_watch.operand_q == u_dut.u_regs.operand_q &&
              u_watch.since_register_q == u_dut.u_regs.since_q);
      TablesStay :
      assert ((!u_dut.translating || u_dut.root == RootTable[31:12]) &&
              (!u_dut.tracking || u_dut.directory == RootDirectory[31:12]));
      if (!front.idle && u_dut.is_instruction_q) begin
        InstructionIsHeld :
        assert (u_instruction.waiting_q && u_dut.op_q == u_watch.op &&
                !(front.replay || front.range || front.restart));
      end
      if (serves_register) begin
        RegisterIsHeld :
        assert (u_dut.address_q == u_watch.address_q && u_dut.data_q == u_watch.data_q &&
                u_dut.write_q == u_watch.write_q && u_dut.byte_enable_q == '1 &&
                u_watch.whole_word_q && (names_own_register || (is_range_write && u_dut.tracking)));
      end
      if ((front.idle && u_memory.busy_q) || serves_access || front.replay || front.range ||
          (front.fault && u_dut.op_q == OpAccess)) begin
        AccessIsNoInstruction : assert (!names_own_register);
      end
      if (!front.decode) RestartIsSeen : assert (front.restart == u_watch.restarts_o);
      if (finds_entry || front.operate || front.compare || front.fault) begin
        OperationIsHeld : assert (u_dut.op_q == u_watch.op && u_dut.op_q != OpNumStores);
      end
      if (serves_access) begin
        AccessNeedsItsEntry :
        assert (u_dut.need_q == (u_dut.write_q ? NeedStore : NeedLoad) && !in_registers(
            u_dut.address_q
        ));
      end else if (finds_entry) begin
        InstructionNeedsStamps :
        assert (u_dut.need_q == NeedStamps && u_dut.address_q == u_watch.rs1 && u_dut.tracking);
      end
      if ((finds_entry && !serves_access) || front.operate || front.compare || front.fault) begin
        if (!front.fault) SecondOperandIsHeld : assert (u_dut.data_q == u_watch.rs2);
        OperationFitsState :
        assert (front.compare ? u_dut.op_q inside {OpCheck, OpStructureUpdate} :
                u_dut.op_q inside {OpGetIndex, OpStoreIndex, OpSubPageUpdate} ||
                (front.fault && u_dut.op_q == OpAccess));
      end
      if (front.operate && u_dut.holds_q) HoldsOnlyIfTracking : assert (u_dut.tracking);
      if (front.range || proof_memo.stamped_q)
        RangeIsHeld : assert (is_range_write && u_dut.tracking);
      RangeIsReplayed :
      assert (proof_memo.stamped_q == (front.replay && in_registers(u_dut.address_q)));
      if (proof_memo.visited_q) VisitIsRecent : assert (front.range || proof_memo.stamped_q);
      if (proof_memo.starting_q) CopyStartsInPort : assert (front.idle && u_memory.busy_q);
      if (proof_memo.copying_here_q) CopyIsBusy : assert (!u_dut.copies_idle_i);
    end
  end

endmodule
