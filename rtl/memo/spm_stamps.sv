// The store counter, the stamps of the DTLB's sub-pages, and the `lastupdate_structures` array.
//
// A stamp is one above the counter, which stops one below the highest stamp. So every stamp is above
// every count that was read before it, and running out of counts cannot hide a write.
module spm_stamps
  import spm_pkg::*;
#(
    parameter int unsigned Entries   = 16,
    parameter int unsigned SubPages  = 16,
    parameter int unsigned StampBits = 24
) (
    input logic clk_i,
    input logic rst_ni,
    input logic awake_i, // no other input but `breaks_i` counts without it

    input  logic            reads_i,
    input  entry_t          entry_i,
    input  logic      [6:0] sub_page_i,
    output sub_page_t       word_o,
    output entry_t          entry_o,     // that was last read

    // Each acts on the sub-page that was last read.
    input  logic            stamps_i,
    input  logic            assigns_i,  // stamps it too
    input  logic      [7:0] index_i,
    input  logic            fills_i,
    input  sub_page_t       fill_i,
    output logic            stamped_o,

    input  logic        reads_structure_i,
    input  logic [ 7:0] structure_i,
    output logic [31:0] structure_update_o,
    output logic [31:0] sub_page_update_o,

    input  logic        copies_idle_i,
    input  logic        starts_copy_i,
    output logic [31:0] num_stores_o,

    input  logic restarts_i,   // held until `restarted_o`
    output logic restarted_o,
    input  logic tracking_i,
    input  logic breaks_i
);

  localparam int unsigned Slots = Entries * SubPages;
  localparam int unsigned SlotBits = index_bits(Slots);

  typedef logic [StampBits-1:0] stamp_t;

  localparam stamp_t Never = '1;

  stamp_t count_q, before_copies_q, stamp, structure_stamp, unused_structure;
  logic [SlotBits-1:0] slot, slot_q;
  logic [7:0] cleared_q, old_index, new_index;
  logic broken_q, stamps_old, reads_or_stamps_old, writes_sub_page, writes_structure;
  sub_page_t unused_word;

  assign entry_o = entry_t'(32'(slot_q) / SubPages);
  assign restarted_o = cleared_q == '1;

  always_comb begin
    {stamped_o, reads_or_stamps_old, writes_sub_page, writes_structure} = '0;
    {slot, stamp, new_index, stamps_old, old_index} = 'x;
    if (awake_i) begin
      slot = SlotBits'(32'(entry_i) * SubPages + 32'(sub_page_i) % SubPages);
      stamp = count_q + 1'b1;
      old_index = assigns_i ? word_o.index : structure_i;
      new_index = assigns_i ? index_i : word_o.index;
      stamped_o = assigns_i || (stamps_i && word_o.index != '0);
      stamps_old = assigns_i && word_o.index != '0 && word_o.index != index_i;
      reads_or_stamps_old = reads_structure_i || stamps_old;
      writes_sub_page = stamped_o || fills_i;
      writes_structure = restarts_i || (stamped_o && new_index != '0);
    end
  end

  always_comb begin
    structure_update_o = 'x;
    sub_page_update_o = 'x;
    num_stores_o = 'x;
    if (awake_i) begin
      structure_update_o = 32'(Never);
      sub_page_update_o  = 32'(Never);
      if (tracking_i && !broken_q) begin
        structure_update_o = 32'(structure_stamp);
        if (word_o.index != '0) sub_page_update_o = 32'(stamp_t'(word_o.stamp));
      end

      // What a copy stamped at its start must stay above the count until it has finished.
      num_stores_o = copies_idle_i ? 32'(count_q) : 32'(before_copies_q);
    end
  end

  spm_ram #(
      .Words   (Slots),
      .LaneBits($bits(sub_page_t))
  ) u_sub_pages (
      .clk_i,
      .a_enable_i (reads_i),
      .a_write_i  (1'b0),
      .a_address_i(slot),
      .a_data_i   ('0),
      .a_data_o   (word_o),
      .b_enable_i (writes_sub_page),
      .b_write_i  (1'b1),
      .b_address_i(slot_q),
      .b_data_i   (fills_i ? fill_i : {new_index, 24'(stamp)}),
      .b_data_o   (unused_word)
  );

  // Index 0 is "not tracked", and its word is always `Never`.
  spm_ram #(
      .Words   (256),
      .LaneBits(StampBits)
  ) u_structures (
      .clk_i,
      .a_enable_i (reads_or_stamps_old),
      .a_write_i  (stamps_old),
      .a_address_i(old_index),
      .a_data_i   (stamp),
      .a_data_o   (structure_stamp),
      .b_enable_i (writes_structure),
      .b_write_i  (1'b1),
      .b_address_i(restarts_i ? cleared_q : new_index),
      .b_data_i   (restarts_i ? {StampBits{cleared_q == '0}} : stamp),
      .b_data_o   (unused_structure)
  );

  always_ff @(posedge clk_i) begin
    if (breaks_i) broken_q <= 1'b1;
    if (awake_i) begin
      if (reads_i) slot_q <= slot;
      if (stamped_o && count_q != Never - 1'b1) count_q <= stamp;
      if (starts_copy_i && copies_idle_i) before_copies_q <= count_q;
      if (restarts_i) cleared_q <= cleared_q + 1'b1;
    end
    if (restarts_i || !rst_ni) {count_q, before_copies_q, broken_q} <= '0;
    if (!rst_ni) cleared_q <= '0;
  end

endmodule
