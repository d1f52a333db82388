// The DTLB's entries: fully associative, and looked up without a clock.
//
// An entry has a translation, and apart from that may hold the stamps of one record. A flush keeps
// the stamps, so it has nothing to write back. The lowest entry that is good enough answers.
module spm_dtlb
  import spm_pkg::*;
#(
    parameter int unsigned Entries  = 16,
    parameter int unsigned SubPages = 16,
    parameter int unsigned WayBytes = 16384
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic     look_i,
    input  address_t address_i,
    input  need_e    need_i,
    output logic     hit_o,
    output logic     keeps_offset_o,  // it hits, and its offset in a way stays
    output entry_t   entry_o,
    output address_t physical_o,
    output logic     holds_o,

    input logic   flush_i,
    input logic   drop_i,     // the stamps too
    input logic   dirties_i,
    input entry_t dirtied_i,

    input  logic         selects_i,
    input  entry_t       selected_i,
    output logic         selected_holds_o,
    output logic         selected_dirty_o,
    output address_t     selected_record_o,
    input  logic         cleans_i,
    input  logic         installs_i,
    input  translation_t translation_i
);

  localparam int unsigned EntryBits = index_bits(Entries);

  page_t [Entries-1:0] pages_q;
  page_t frames[Entries];
  address_t records[Entries];
  logic [Entries-1:0] valid_q, mega_q, resolved_q, writable_q, keeps_offset_q, holds_q, dirty_q;
  logic [EntryBits-1:0] selected;
  logic unused_entry_bits;

  assign unused_entry_bits = ^{selected_i, dirtied_i};
  assign selected = EntryBits'(selected_i);

  always_comb begin
    {selected_holds_o, selected_dirty_o} = 'x;
    selected_record_o = 'x;
    if (selects_i) begin
      {selected_holds_o, selected_dirty_o} = {holds_q[selected], dirty_q[selected]};
      selected_record_o = unit_first(records[selected], 4 * SubPages);
    end
  end

  always_comb begin
    automatic logic [  Entries-1:0] hits = 'x;
    automatic logic [EntryBits-1:0] entry = 'x;

    hit_o = 'x;
    keeps_offset_o = 'x;
    physical_o = 'x;
    holds_o = 'x;
    if (look_i) begin
      hits = valid_q & (need_i == NeedStore ? writable_q : need_i == NeedLoad ? '1 : resolved_q);
      entry = '0;
      keeps_offset_o = 1'b0;
      for (int i = Entries - 1; i >= 0; i--) begin
        hits[i] &= pages_q[i][19:10] == address_i[31:22] &&
            (mega_q[i] || pages_q[i][9:0] == address_i[21:12]);
        if (hits[i]) entry = EntryBits'(i);
      end
      hit_o = hits != '0;
      keeps_offset_o = hit_o && (hits & ~keeps_offset_q) == '0;
      holds_o = holds_q[entry];
      physical_o = {
        frames[entry][19:10], mega_q[entry] ? address_i[21:12] : frames[entry][9:0], address_i[11:0]
      };
    end
    entry_o = entry_t'(entry);
  end

  always_ff @(posedge clk_i) begin
    if (installs_i) begin
      frames[selected]  <= translation_i.frame;
      records[selected] <= translation_i.record;
    end
  end

  always_ff @(posedge clk_i) begin
    if (installs_i) begin
      for (int i = 0; i < Entries; i++) begin
        if (selected == EntryBits'(i)) begin
          pages_q[i] <= translation_i.page;
          valid_q[i] <= translation_i.valid;
          mega_q[i] <= translation_i.mega;
          resolved_q[i] <= translation_i.resolved;
          writable_q[i] <= translation_i.resolved && translation_i.writable;
          holds_q[i] <= translation_i.holds;
          keeps_offset_q[i] <= unit_offset(
              {translation_i.page ^ translation_i.frame, 12'd0}, WayBytes
          ) == '0;
        end
      end
    end
    if (dirties_i) dirty_q <= dirty_q | Entries'(1) << EntryBits'(dirtied_i);
    if (cleans_i) dirty_q <= dirty_q & ~(Entries'(1) << selected);
    if (flush_i) valid_q <= '0;
    if (drop_i || !rst_ni) begin
      valid_q <= '0;
      holds_q <= '0;
      dirty_q <= '0;
    end
  end

endmodule
