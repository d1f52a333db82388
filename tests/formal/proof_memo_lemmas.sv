// Why the memo unit is right: an invariant that holds after reset, lasts from cycle to cycle,
// and implies the rules of proof_memo_watch. Of that proof, only the lemmas name the front's
// flip-flops, and they change with them.
module proof_memo_lemmas
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic applies_i
);

  front_t   front;
  refill_t  refill;
  stamper_t stamper;

  assign front   = 10'd1 << u_dut.state_q;
  assign refill  = 10'd1 << u_dut.u_refill.state_q;
  assign stamper = 10'd1 << u_dut.u_range_stamper.state_q;

  proof_memo_control u_control (.*);

  // Where the watched sub-page's word is: in the entry that has its record, or else in memory.

  logic [Entries-1:0] holds, has, dirty;
  logic entry, moves, refills_record, trusted, known;
  sub_page_t word;

  assign entry = u_dut.u_refill.entry_o[0];
  assign dirty = u_dut.u_dtlb.dirty_q;
  assign moves = refill.fetch || refill.move;
  assign refills_record = u_dut.u_refill.holds_q && is_record(u_dut.u_refill.record_q);
  assign trusted = u_dut.tracking && !u_dut.u_stamps.broken_q && !front.restart;

  // The page was in the directory before the operation in hand began.
  assign known = trusted && (u_watch.flushed_q || word.index != '0);

  always_comb begin
    word = u_memory.record_q;
    for (int i = 0; i < Entries; i++) begin
      holds[i] = u_dut.u_dtlb.holds_q[i] && is_record(u_dut.u_dtlb.records[i]);
      has[i]   = holds[i];
      if (entry == 1'(i) && moves && !dirty[i]) has[i] = 1'b0;
      if (entry == 1'(i) && refill.install) has[i] = refills_record;
      if (has[i]) word = u_dut.u_stamps.u_sub_pages.words[i*SubPages+1];
    end
  end

  for (genvar i = 0; i < Entries; i++) begin : gen_entries
    page_t frame;
    logic mega, resolved;

    assign frame = u_dut.u_dtlb.frames[i];
    assign {mega, resolved} = {u_dut.u_dtlb.mega_q[i], u_dut.u_dtlb.resolved_q[i]};

    always_comb begin
      if (applies_i && u_dut.u_dtlb.valid_q[i]) begin
        EntryMapsSafely : assert (maps_safely(u_dut.u_dtlb.pages_q[i], frame, mega));
        WritableIsResolved : assert (!u_dut.u_dtlb.writable_q[i] || resolved);
        if (trusted && u_watch.flushed_q && resolved && covers(frame, mega, Watched)) begin
          AliasHoldsTheRecord : assert (holds[i]);
        end
      end
      if (applies_i && trusted) begin
        if (dirty[i])
          DirtyHolds :
          assert (u_dut.u_dtlb.holds_q[i]);
          else if (has[i]) CleanMatchesMemory : assert (word == u_memory.record_q);
      end
    end
  end

  always_comb begin
    if (applies_i) begin
      if (!u_memory.listed_o)
        UnlistedIsEmpty :
        assert (u_memory.record_q == '0 && !u_watch.flushed_q);
        else ListedTwice : assert (u_memory.megapage_listed_q && !front.restart);
      if (trusted) OneEntryHoldsIt : assert (holds != '1 && (holds == '0 || u_memory.listed_o));
    end
  end

  // The front's own accesses.

  word_request_t request;
  word_answer_t answer;
  place_e place;
  logic waits;

  assign {request, answer, waits} = {u_dut.refill_word, u_dut.word, u_dut.word_waits};
  assign place = place_of(request.address);

  always_comb begin
    if (applies_i) begin
      if (waits || answer.done) begin
        WordWasAsked : assert ((request.valid || u_dut.range_word) && waits != answer.done);
      end
      PortIsTheWords : assert (front.idle ? !waits : waits == u_memory.busy_q);
      if (request.valid && waits) PlaceIsHeld : assert (u_memory.place_q == place);
      if (request.valid && answer.done && answer.failed) FailedIsZero : assert (answer.data == '0);
      if (request.valid && answer.done && !answer.failed) begin
        case (place)
          AtRootTable: ReadRootTable : assert (answer.data[29:10] == root_frame(answer.data[1]));
          AtLeafTable: ReadLeafTable : assert (answer.data[29:10] == Watched[31:12]);
          AtRootDirectory:
          ReadRootDirectory :
          assert (answer.data >> 1 == LeafDirectory >> 1 && answer.data[0] >= known);
          AtLeafDirectory:
          ReadLeafDirectory :
          assert (is_record(
              answer.data
          ) && answer.data[0] >= known && answer.data[0] <= u_memory.listed_o);
          AtRecord: ReadRecord : assert (answer.data == u_memory.record_q);
          default: ;
        endcase
        if (place != AtLeafDirectory) ReadNoRecord : assert (!is_record(answer.data));
      end
      if (trusted && request.valid && request.write && place == AtRecord) begin
        if (waits ? !u_memory.port_err_i : answer.done && !answer.failed) begin
          WroteRecord : assert (u_memory.record_q == word);
        end
      end
    end
  end

  // The refill.

  page_t page, frame, table_page;
  logic mega, upper, is_physical, has_looked_up, entry_has_its_record;

  assign {page, frame} = {u_dut.u_refill.page_i, u_dut.u_refill.frame_q};
  assign {table_page, mega, upper} = {
    u_dut.u_refill.table_q, u_dut.u_refill.mega_q, u_dut.u_refill.upper_q
  };
  assign is_physical = u_dut.u_refill.need_i == NeedPhysical;
  assign has_looked_up = refill.scan || refill.evict || moves || refill.install ||
      (refill.finish && is_physical);
  assign entry_has_its_record = u_dut.entry_holds && u_dut.entry_record == u_dut.u_refill.record_q;

  always_comb begin
    if (applies_i) begin
      if (refill.walk) begin
        WalksItsPage : assert (frame == page && !is_physical && u_dut.translating);
        if (upper)
          WalksFromRoot :
          assert (table_page == RootTable[31:12]);
          else if (covers(page, 1'b1, Watched))
            WalksToLeaf : assert (table_page == LeafTable[31:12]);
      end
      if (refill.resolve || refill.directory || has_looked_up) begin
        RefillMapsSafely :
        assert (maps_safely(page, frame, mega) && (!mega || frame[9:0] == page[9:0]));
        if (is_physical) PhysicalStays : assert (frame == page);
      end
      if (refill.walk || refill.resolve || refill.directory)
        NoRecordYet : assert (!u_dut.u_refill.holds_q);
      if (refill.directory) begin
        if (upper)
          AsksFromRoot :
          assert (table_page == RootDirectory[31:12]);
          else
            AsksForAPage :
            assert (!mega && (!known || !covers(
                frame, 1'b1, Watched
            ) || table_page == LeafDirectory[31:12]));
      end
      if (refill.scan)
        ScansForRecord : assert (u_dut.u_refill.holds_q && u_dut.u_refill.entry_o < Entries);
      if (moves) MovesASubPage : assert (u_dut.u_refill.sub_page_o < SubPages);
      if (has_looked_up && u_dut.u_refill.holds_q)
        RecordIsAligned : assert (unit_offset(u_dut.u_refill.record_q, 4 * SubPages) == '0);
      if (has_looked_up && known && u_dut.u_refill.need_i != NeedLoad && covers(
              frame, mega, Watched
          )) begin
        FoundTheRecord : assert (refills_record);
      end
    end
    if (applies_i && trusted) begin
      if (has_looked_up && refills_record) begin
        RecordIsListed : assert (u_memory.listed_o);
        if (refill.scan)
          ScanMissedNone :
          assert (!entry || !holds[0]);
          else if (refill.evict || moves)
            LoadsItOnce :
            assert (holds == '0);
            else InstallsItOnce : assert (!holds[!entry]);
      end
      if (refill.install && dirty[entry])
        TakesOver : assert (u_dut.u_refill.holds_q && entry_has_its_record);
      if (refill.finish && is_physical && u_dut.u_refill.holds_q)
        FoundAnEntry : assert (entry_has_its_record);
      if (refill.move)
        MovesWhatItRead :
        assert (u_dut.u_stamps.slot_q == {entry, u_dut.u_refill.sub_page_o[0]} &&
                (dirty[entry] || u_dut.u_refill.holds_q));
    end
  end

  // The stamps.

  logic [1:0] slot;
  logic stamps, at_watched, copied, touched, is_stamped;
  stamp_t count, before_copies, since, structure;

  assign slot = u_dut.u_stamps.slot_q;
  assign {count, before_copies, since} = {
    u_dut.u_stamps.count_q, u_dut.u_stamps.before_copies_q, u_watch.since_q
  };
  assign structure = u_dut.u_stamps.u_structures.words[WatchedIndex];
  assign stamps = u_dut.stamps_q || stamper.stamp || (front.operate && u_dut.holds_q);
  assign at_watched = holds[slot[1]] && slot[0];
  assign copied = proof_memo.visited_q || proof_memo.copying_here_q ||
      (proof_memo.starting_q && proof_memo.starting_here_q);
  assign touched = u_watch.watching_o && (u_watch.written_q || copied);
  assign is_stamped = structure > since && (word.index == '0 || stamp_t'(word.stamp) > since);

  always_comb begin
    if (applies_i) begin
      CountsAreInOrder :
      assert (before_copies <= count && count != '1 && (!u_watch.watching_o || since <= count));
      if (u_watch.written_q) WrittenWhileWatching : assert (u_watch.watching_o);
      if (u_watch.watching_o || u_watch.knows_index_q)
        WatchFollowsFlush : assert (u_watch.flushed_q && u_dut.tracking);
      if (u_dut.stamps_q) StampsItsStore : assert (front.replay || (front.idle && u_memory.busy_q));
    end
    if (applies_i && trusted) begin
      if (stamps || refill.move)
        ReadIsCurrent : assert (u_dut.sub_page == u_dut.u_stamps.u_sub_pages.words[slot]);
      if (stamps) StampsAHolder : assert (u_dut.u_dtlb.holds_q[slot[1]]);
      if (u_watch.flushed_q && front.replay && u_dut.write_q && is_watched(u_dut.address_q)) begin
        ReplayStamps : assert (u_dut.stamps_q && at_watched);
      end
      if (u_watch.flushed_q && front.operate && u_dut.holds_q && is_watched(u_watch.rs1))
        OperatesOnIt : assert (at_watched);
      if (stamper.read || stamper.stamp) begin
        StamperHasAnEntry : assert (u_dut.u_dtlb.holds_q[entry]);
        if (known && same_unit(u_dut.range_address, Watched, PageBytes))
          StamperHasTheRecord : assert (holds[entry]);
        if (stamper.stamp) StamperReadIt : assert (slot == {entry, u_dut.range_address[11]});
      end
      if (u_watch.knows_index_q) IndexIsKnown : assert (word.index == WatchedIndex);
      if (u_watch.watching_o && word.index != WatchedIndex)
        OldOwnerIsStamped : assert (structure > since);
      if (touched) WriteIsStamped : assert (is_stamped || (u_dut.stamps_q && at_watched));
      if (copied) begin
        CopyStampedTheSubPage : assert (word.index == '0 || stamp_t'(word.stamp) > before_copies);
        CopyStampedTheStructure : assert (word.index != WatchedIndex || structure > before_copies);
      end
      if (touched && front.compare) begin
        if (u_dut.address_q[7:0] == WatchedIndex)
          ComparesItsStamp : assert (u_dut.structure_update > 32'(since));
        if (u_watch.checks) IndexIsToCome : assert (has_index(u_dut.address_q));
        if (u_watch.asks_structure) IndexIsAsked : assert (u_dut.address_q[7:0] == WatchedIndex);
      end
    end
  end

endmodule
