// Makes the DTLB entry that an address needs: walks the Sv32 table, asks the stamp directory, writes
// the victim's stamps back, and loads the page's own.
//
// A load needs no stamps, so it skips the directory and keeps its megapage. At most one entry holds
// a record: an alias or a copy finds that entry by a scan, and takes it over.
module spm_dtlb_refill
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter int unsigned Entries      = 16,
    parameter int unsigned SubPages     = 16,
    parameter address_t    RegisterBase = 32'h4100_0000
) (
    input logic clk_i,
    input logic rst_ni,

    input logic  translating_i,
    input page_t root_i,
    input logic  tracking_i,
    input page_t directory_i,

    // Held until `done_o`.
    input  logic        request_i,
    input  page_t       page_i,
    input  need_e       need_i,
    output logic        done_o,
    output logic  [1:0] fault_o,

    output word_request_t word_o,
    input  word_answer_t  word_i,
    output logic          breaks_o, // the directory or a record could not be reached

    output entry_t       entry_o,
    input  logic         entry_holds_i,
    input  logic         entry_dirty_i,
    input  address_t     entry_record_i,
    output logic         cleans_o,
    output logic         installs_o,
    output translation_t translation_o,

    // The entry's stamps, one sub-page at a time. A fill replaces the word that was last read.
    output logic            reads_o,
    output logic      [6:0] sub_page_o,
    input  sub_page_t       stamps_i,
    output logic            fills_o
);

  typedef enum logic [3:0] {
    Idle,
    Walk,
    Resolve,
    Directory,
    Scan,
    Evict,
    Fetch,
    Move,
    Install,
    Finish
  } state_e;

  typedef struct packed {
    logic [1:0] beyond;     // bits 33:32 of the address
    page_t      frame;
    logic [1:0] software;
    logic       dirty;
    logic       accessed;
    logic       is_global;
    logic       user;
    logic       execute;
    logic       write;
    logic       read;
    logic       valid;
  } pte_t;

  state_e state_q;
  page_t table_q, frame_q;
  address_t record_q;
  entry_t victim_q;
  logic upper_q;  // the first level of either table is being read
  logic mega_q, writable_q, holds_q;
  pte_t pte;
  logic unused_pte;

  assign pte = word_i.data;
  assign unused_pte = ^{pte.software, pte.is_global};

  function automatic logic ends_record();
    return sub_page_o == 7'(SubPages - 1);
  endfunction

  function automatic page_t leaf_frame();
    return {pte.frame[19:10], upper_q ? page_i[9:0] : pte.frame[9:0]};
  endfunction

  // The front decodes the register window by virtual address, so no other page may lead there.
  function automatic logic moves_registers();
    return pte.frame[19:10] == RegisterBase[31:22] &&
        (upper_q || pte.frame[9:0] == RegisterBase[21:12]) && leaf_frame() != page_i;
  endfunction

  function automatic logic [1:0] pte_fault();
    if (word_i.failed) return 2'(FaultWalk);
    if (!pte.valid || (pte.write && !pte.read)) return 2'(FaultUnmapped);
    if (!pte.read && !pte.execute) begin
      if (!upper_q || pte.dirty || pte.accessed || pte.user) return 2'(FaultUnmapped);
    end else begin
      if (upper_q && pte.frame[9:0] != '0) return 2'(FaultUnmapped);
      if (!pte.read || !pte.accessed || moves_registers()) return 2'(FaultDenied);
      if (need_i == NeedStore && !(pte.write && pte.dirty)) return 2'(FaultDenied);
    end
    return pte.beyond != '0 ? 2'(FaultWalk) : '0;
  endfunction

  always_comb begin
    word_o = '{valid: 1'b0, default: 'x};
    translation_o = 'x;
    {done_o, breaks_o, cleans_o, installs_o, reads_o, fills_o} = '0;
    if (request_i) begin
      word_o.valid = state_q inside {Walk, Directory, Move};
      word_o.write = state_q == Move && entry_dirty_i;
      word_o.data = stamps_i;
      word_o.address = {table_q, upper_q ? frame_q[19:10] : frame_q[9:0], 2'b00};
      if (state_q == Move) begin
        word_o.address = (entry_dirty_i ? entry_record_i : record_q) |
            unit_offset(32'(sub_page_o) << 2, 4 * SubPages);
        cleans_o = word_i.done && ends_record();
        fills_o = word_i.done && !entry_dirty_i;
      end
      breaks_o = word_i.done && word_i.failed && state_q != Walk;
      reads_o = state_q == Fetch;
      installs_o = state_q == Install;
      done_o = state_q inside {Install, Finish};
      translation_o = '{
          valid: need_i != NeedPhysical,
          mega: mega_q,
          resolved: need_i != NeedLoad || !tracking_i,
          writable: writable_q,
          holds: holds_q,
          page: page_i,
          frame: frame_q,
          record: record_q
      };
    end
  end

  always_ff @(posedge clk_i) begin
    if (request_i) begin
      case (state_q)
        Idle: begin
          state_q <= translating_i && need_i != NeedPhysical ? Walk : Resolve;
          table_q <= root_i;
          frame_q <= page_i;
          fault_o <= '0;
          {upper_q, mega_q, writable_q, holds_q} <= 4'b1110;
        end

        Walk: begin
          if (word_i.done) begin
            table_q <= pte.frame;
            upper_q <= 1'b0;
            fault_o <= pte_fault();
            if (pte.read) begin
              state_q    <= Resolve;
              frame_q    <= leaf_frame();
              mega_q     <= upper_q;
              writable_q <= pte.write && pte.dirty;
            end
            if (pte_fault() != '0) state_q <= Finish;
          end
        end

        Resolve: begin
          state_q <= tracking_i && need_i != NeedLoad ? Directory : Evict;
          table_q <= directory_i;
          upper_q <= 1'b1;
        end

        Directory: begin
          if (word_i.done) begin
            table_q  <= word_i.data[31:12];
            record_q <= unit_first(word_i.data, 4 * SubPages);
            upper_q  <= 1'b0;
            entry_o  <= '0;
            if (!word_i.data[0]) state_q <= need_i == NeedPhysical ? Finish : Evict;
            else if (upper_q) mega_q <= 1'b0;
            else {state_q, holds_q} <= {Scan, 1'b1};
          end
        end

        Scan: begin
          if (entry_holds_i && entry_record_i == record_q) begin
            state_q <= need_i == NeedPhysical ? Finish : Install;
          end else if (entry_o == entry_t'(Entries - 1)) begin
            state_q <= Evict;
          end else begin
            entry_o <= entry_o + 1'b1;
          end
        end

        Evict: begin
          state_q    <= Fetch;
          entry_o    <= victim_q;
          victim_q   <= (victim_q + 1'b1) & entry_t'(Entries - 1);
          sub_page_o <= '0;
        end

        Fetch: state_q <= entry_dirty_i || holds_q ? Move : Install;

        Move: begin
          if (word_i.done) begin
            state_q    <= ends_record() && !entry_dirty_i ? Install : Fetch;
            sub_page_o <= (sub_page_o + 1'b1) & 7'(SubPages - 1);
          end
        end

        default: state_q <= Idle;
      endcase
    end

    if (!rst_ni) begin
      state_q  <= Idle;
      victim_q <= '0;
    end
  end

endmodule
