// The DTLB and the memo unit, in front of the core port. docs/dtlb.md has the design and its timing.
//
// An access that needs no translation, or whose entry keeps its offset in a way, passes in the cycle
// of its grant, and a store is stamped in the next. Any other is held here and replayed. The front
// serves one access or instruction at a time, and makes its own accesses through the core port.
module spm_front
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry  = DefaultGeometry,
    parameter int unsigned Entries   = 16,
    parameter int unsigned SubPages  = 16,
    parameter int unsigned StampBits = 24
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  logic            obi_req_i,
    output logic            obi_gnt_o,
    input  address_t        obi_addr_i,
    input  logic            obi_we_i,
    input  logic     [ 3:0] obi_be_i,
    input  logic     [31:0] obi_wdata_i,
    output logic            obi_rvalid_o,
    output logic     [31:0] obi_rdata_o,
    output logic            obi_err_o,

    input  logic        ext_valid_i,
    output logic        ext_ready_o,
    input  logic [ 2:0] ext_funct3_i,
    input  logic [31:0] ext_rs1_i,
    input  logic [31:0] ext_rs2_i,
    output logic [31:0] ext_result_o,
    output logic        ext_err_o,

    output logic            port_req_o,
    input  logic            port_gnt_i,
    output address_t        port_addr_o,
    output logic            port_we_o,
    output logic     [ 3:0] port_be_o,
    output logic     [31:0] port_wdata_o,
    input  logic            port_rvalid_i,
    input  logic     [31:0] port_rdata_i,
    input  logic            port_err_i,
    output logic            port_guess_o,
    output address_t        port_guess_address_o,

    input  logic copies_idle_i,
    input  logic loses_data_i,   // which may be a record's
    output logic misses_o,
    output logic stamps_o
);

  typedef enum logic [3:0] {
    Idle,
    Decode,
    Lookup,
    Refill,
    Replay,
    Operate,  // on a sub-page
    Compare,  // a structure's stamp
    Range,
    Restart,
    Fault
  } state_e;

  // Yosys 0.72 crashes when it extracts a state machine that waits for one it has extracted.
  (* fsm_encoding = "none" *) state_e state_q;

  // The access or instruction in hand. An instruction's operands take the address and the data.
  op_e op_q, op, register_op;
  need_e need_q, look_need, refill_need;
  address_t address_q, look_address, physical, range_address;
  logic [31:0] data_q, register_data, register_rs1, register_rs2, rs1;
  logic [3:0] byte_enable_q;
  logic write_q, is_instruction_q, holds_q, stamps_q;

  logic translating, tracking, flushes, restarts, restarted, awake, idle;
  logic refills, assigns, reads_structure, reads_stamps;
  logic [7:0] structure;
  page_t root, directory, refill_page;
  logic translates, is_own, looks, hit, keeps_offset, holds, answers, ends_check;
  entry_t entry, read_entry, stamped_entry, refill_entry;
  logic [2:0] fault;

  register_request_t register;
  word_request_t refill_word;
  word_answer_t word;
  translation_t translation;
  sub_page_t sub_page;
  address_t entry_record;
  logic [31:0] num_stores, structure_update, sub_page_update;
  logic [11:0] range_offset;
  logic [6:0] refill_sub_page, read_sub_page;
  logic [1:0] refill_fault;
  logic word_requests, word_waits, refilled, breaks, cleans, installs, refill_reads, fills;
  logic entry_holds, entry_dirty;
  logic range_done, range_breaks, range_word, range_finds, range_reads, range_stamps;

  function automatic logic takes_register(logic [11:0] offset);
    logic is_named = same_unit(32'(offset), 32'(RegDtlbSatp), 64);
    logic is_in_array = same_unit(32'(offset), 32'(RegMemoStructureUpdate), 1024);
    logic changes_memory = offset inside {RegDmaStart, RegRangeCommand, RegDirectWays};
    return is_named || is_in_array || (tracking && obi_we_i && changes_memory);
  endfunction

  function automatic logic [6:0] sub_page_of(address_t address);
    return 7'(unit_offset(address, PageBytes) / (PageBytes / SubPages));
  endfunction

  assign idle = state_q == Idle;
  assign quiet_o = (idle || word_waits) && !stamps_q;

  assign obi_gnt_o = idle && port_gnt_i;
  assign obi_rvalid_o = (port_rvalid_i && !word_waits) || (answers && !is_instruction_q);
  assign obi_rdata_o = idle ? port_rdata_i : ext_result_o;
  assign obi_err_o = idle ? port_err_i : ext_err_o;
  assign ext_ready_o = answers && is_instruction_q;

  // What goes to the core port.
  always_comb begin
    translates = 1'b0;
    is_own = 1'b0;
    port_guess_o = obi_req_i;
    port_guess_address_o = obi_addr_i;
    port_we_o = obi_we_i;
    port_be_o = obi_be_i;
    port_wdata_o = obi_wdata_i;
    if (idle) begin
      translates = translating || tracking;
      if ((obi_addr_i ^ Geometry.register_base) < RegisterWindowBytes) begin
        translates = 1'b0;
        is_own = obi_be_i == '1 && takes_register({obi_addr_i[11:2], 2'b00});
      end
    end else if (state_q == Replay) begin
      port_guess_o = 1'b1;
      port_guess_address_o = address_q;
      port_we_o = write_q;
      port_be_o = byte_enable_q;
      port_wdata_o = data_q;
    end else begin
      port_guess_o = word_requests;
      port_guess_address_o =
          range_word ? Geometry.register_base | 32'(range_offset) : refill_word.address;
      port_we_o = !range_word && refill_word.write;
      port_be_o = '1;
      port_wdata_o = refill_word.data;
    end
  end

  assign port_req_o  = port_guess_o && !is_own && (!translates || keeps_offset);
  assign port_addr_o = translates ? physical : port_guess_address_o;

  // What the blocks below are asked.
  always_comb begin
    {looks, refills, assigns, reads_structure, restarts} = '0;
    {look_address, refill_page} = 'x;
    look_need = need_e'('x);
    refill_need = need_e'('x);
    register = '{read: 1'b0, write: 1'b0, default: 'x};
    if (!idle) begin
      looks = state_q == Lookup;
      look_address = address_q;
      look_need = need_q;
      refills = state_q == Refill || range_finds;
      refill_page = range_finds ? range_address[31:12] : address_q[31:12];
      refill_need = range_finds ? NeedPhysical : need_q;
      assigns = state_q == Operate && op_q == OpStoreIndex && holds_q;
      reads_structure = state_q inside {Decode, Compare};
      restarts = state_q == Restart;
      if (state_q == Decode && !is_instruction_q) begin
        register = '{read: !write_q, write: write_q, offset: 12'(address_q), data: data_q};
      end
    end else if (translating || tracking) begin
      looks = obi_req_i;
      look_address = obi_addr_i;
      look_need = obi_we_i ? NeedStore : NeedLoad;
    end
  end

  always_comb begin
    {awake, reads_stamps} = '0;
    {rs1, structure, read_entry, read_sub_page} = 'x;
    if (!idle || tracking) begin
      awake = 1'b1;
      rs1 = is_instruction_q ? ext_rs1_i : register_rs1;
      structure = state_q == Decode ? rs1[7:0] : address_q[15:8];
      reads_stamps = (looks && port_gnt_i) || refill_reads || range_reads;
      read_entry = refill_reads || range_reads ? refill_entry : entry;
      read_sub_page = sub_page_of(range_reads ? range_address : look_address);
      if (refill_reads) read_sub_page = refill_sub_page;
    end
  end

  assign misses_o = state_q == Refill && refilled;

  // The front's own answers.
  always_comb begin
    op = op_e'('x);
    ends_check = 'x;
    answers = 1'b0;
    ext_result_o = 'x;
    ext_err_o = 1'b0;
    fault = '0;
    if (!idle) begin
      case (state_q)
        Decode: begin
          op = is_instruction_q ? op_q : register_op;
          answers = op inside {OpRegister, OpNumStores, OpIllegal};
          ext_err_o = op == OpIllegal;
          ext_result_o = op == OpNumStores ? num_stores : register_data;
        end
        Operate: begin
          answers = 1'b1;
          ext_err_o = op_q == OpStoreIndex && !holds_q;
          fault = ext_err_o ? 3'(FaultNoRecord) : '0;
          if (op_q == OpGetIndex) ext_result_o = holds_q ? 32'(sub_page.index) : '0;
          else ext_result_o = holds_q ? sub_page_update : 2 ** StampBits - 1;
        end
        Compare: begin
          ends_check = op_q != OpCheck || structure_update > data_q || address_q[31:8] == '0;
          answers = ends_check;
          ext_result_o = op_q == OpCheck ? 32'(structure_update > data_q) : structure_update;
        end
        Restart: answers = restarted;
        Fault:   {answers, ext_err_o, fault} = {2'b11, 3'(refill_fault)};
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    stamps_q <= 1'b0;
    if (!idle || obi_req_i || ext_valid_i) begin
      case (state_q)
        Idle: begin
          if (obi_req_i && port_gnt_i) begin
            op_q             <= OpAccess;
            need_q           <= obi_we_i ? NeedStore : NeedLoad;
            address_q        <= unit_first(translates && hit ? physical : obi_addr_i, 4);
            data_q           <= obi_wdata_i;
            write_q          <= obi_we_i;
            byte_enable_q    <= obi_be_i;
            is_instruction_q <= 1'b0;
            if (is_own) state_q <= Decode;
            if (translates) begin
              stamps_q <= hit && holds && obi_we_i;
              state_q  <= !hit ? Refill : keeps_offset ? Idle : Replay;
            end
          end else if (ext_valid_i && port_gnt_i) begin
            state_q <= Decode;
            is_instruction_q <= 1'b1;
            op_q <= ext_funct3_i > 3'(OpCheck) ? OpIllegal : op_e'({1'b0, ext_funct3_i});
            if (ext_funct3_i == 3'(OpSubPageUpdate) && ext_rs2_i[0]) op_q <= OpStructureUpdate;
          end
        end

        Decode: begin
          op_q    <= op;
          need_q  <= NeedStamps;
          holds_q <= 1'b0;
          if (op != OpRange) begin
            address_q <= rs1;
            data_q    <= is_instruction_q ? ext_rs2_i : register_rs2;
          end
          case (op)
            OpGetIndex, OpStoreIndex, OpSubPageUpdate: state_q <= tracking ? Lookup : Operate;
            OpCheck, OpStructureUpdate:                state_q <= Compare;
            OpRange:                                   state_q <= Range;
            OpRestart:                                 state_q <= Restart;
            default:                                   state_q <= Idle;
          endcase
        end

        Lookup: begin
          state_q <= !hit ? Refill : op_q == OpAccess ? Replay : Operate;
          if (hit) begin
            address_q <= physical;
            holds_q   <= holds;
            stamps_q  <= holds && need_q == NeedStore;
          end
        end

        Refill: if (refilled) state_q <= refill_fault != '0 ? Fault : Lookup;

        Compare: begin
          address_q <= address_q >> 8;
          if (ends_check) state_q <= Idle;
        end

        Range: if (range_done) state_q <= Replay;

        Restart: if (restarted) state_q <= Idle;

        default: state_q <= Idle;
      endcase
    end

    if (!rst_ni) begin
      state_q  <= Idle;
      stamps_q <= 1'b0;
    end
  end

  spm_memo_regs #(
      .SubPages (SubPages),
      .StampBits(StampBits)
  ) u_regs (
      .clk_i,
      .rst_ni,
      .register_i   (register),
      .op_o         (register_op),
      .data_o       (register_data),
      .rs1_o        (register_rs1),
      .rs2_o        (register_rs2),
      .fault_i      (fault),
      .translating_o(translating),
      .root_o       (root),
      .tracking_o   (tracking),
      .directory_o  (directory),
      .flushes_o    (flushes)
  );

  spm_dtlb #(
      .Entries (Entries),
      .SubPages(SubPages),
      .WayBytes(Geometry.way_bytes)
  ) u_dtlb (
      .clk_i,
      .rst_ni,
      .look_i           (looks),
      .address_i        (look_address),
      .need_i           (look_need),
      .hit_o            (hit),
      .keeps_offset_o   (keeps_offset),
      .entry_o          (entry),
      .physical_o       (physical),
      .holds_o          (holds),
      .flush_i          (flushes),
      .drop_i           (restarts),
      .dirties_i        (stamps_o),
      .dirtied_i        (stamped_entry),
      .selects_i        (refills),
      .selected_i       (refill_entry),
      .selected_holds_o (entry_holds),
      .selected_dirty_o (entry_dirty),
      .selected_record_o(entry_record),
      .cleans_i         (cleans),
      .installs_i       (installs),
      .translation_i    (translation)
  );

  spm_dtlb_refill #(
      .Entries     (Entries),
      .SubPages    (SubPages),
      .RegisterBase(Geometry.register_base)
  ) u_refill (
      .clk_i,
      .rst_ni,
      .translating_i (translating),
      .root_i        (root),
      .tracking_i    (tracking),
      .directory_i   (directory),
      .request_i     (refills),
      .page_i        (refill_page),
      .need_i        (refill_need),
      .done_o        (refilled),
      .fault_o       (refill_fault),
      .word_o        (refill_word),
      .word_i        (word),
      .breaks_o      (breaks),
      .entry_o       (refill_entry),
      .entry_holds_i (entry_holds),
      .entry_dirty_i (entry_dirty),
      .entry_record_i(entry_record),
      .cleans_o      (cleans),
      .installs_o    (installs),
      .translation_o (translation),
      .reads_o       (refill_reads),
      .sub_page_o    (refill_sub_page),
      .stamps_i      (sub_page),
      .fills_o       (fills)
  );

  spm_word_port u_word_port (
      .clk_i,
      .rst_ni,
      .valid_i   (refill_word.valid || range_word),
      .word_o    (word),
      .requests_o(word_requests),
      .waits_o   (word_waits),
      .rvalid_i  (port_rvalid_i),
      .rdata_i   (port_rdata_i),
      .err_i     (port_err_i)
  );

  spm_range_stamper #(
      .Geometry(Geometry),
      .SubPages(SubPages)
  ) u_range_stamper (
      .clk_i,
      .rst_ni,
      .request_i    (state_q == Range),
      .offset_i     (12'(address_q)),
      .data_i       (data_q),
      .done_o       (range_done),
      .breaks_o     (range_breaks),
      .word_valid_o (range_word),
      .word_offset_o(range_offset),
      .word_done_i  (word.done),
      .word_data_i  (word.data),
      .address_o    (range_address),
      .finds_o      (range_finds),
      .found_i      (refilled),
      .holds_i      (translation.holds),
      .mega_i       (translation.mega),
      .reads_o      (range_reads),
      .stamps_o     (range_stamps)
  );

  spm_stamps #(
      .Entries  (Entries),
      .SubPages (SubPages),
      .StampBits(StampBits)
  ) u_stamps (
      .clk_i,
      .rst_ni,
      .awake_i(awake),
      .reads_i(reads_stamps),
      .entry_i(read_entry),
      .sub_page_i(read_sub_page),
      .word_o(sub_page),
      .entry_o(stamped_entry),
      .stamps_i(stamps_q || range_stamps),
      .assigns_i(assigns),
      .index_i(data_q[7:0]),
      .fills_i(fills),
      .fill_i(word.data),
      .stamped_o(stamps_o),
      .reads_structure_i(reads_structure),
      .structure_i(structure),
      .structure_update_o(structure_update),
      .sub_page_update_o(sub_page_update),
      .copies_idle_i,
      .starts_copy_i(register.write && register.offset == RegDmaStart),
      .num_stores_o(num_stores),
      .restarts_i(restarts),
      .restarted_o(restarted),
      .tracking_i(tracking),
      .breaks_i(breaks || range_breaks || loses_data_i)
  );

endmodule
