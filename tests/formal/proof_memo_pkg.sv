// Where things lie in the memo unit's proof. Every other address is the solver's to choose.
package proof_memo_pkg;
  import spm_pkg::*;
  import spm_regs_pkg::*;

  localparam int unsigned Entries = 2;
  localparam int unsigned SubPages = 2;
  localparam int unsigned StampBits = 4;
  localparam int unsigned SubPageBytes = PageBytes / SubPages;

  localparam address_t Watched = 32'h4000_1800;  // a sub-page, which the page table maps to itself
  localparam logic [7:0] WatchedIndex = 8'd2;

  localparam address_t RootTable = 32'h8000_0000;
  localparam address_t LeafTable = 32'h8000_1000;
  localparam address_t RootDirectory = 32'h8000_2000;
  localparam address_t LeafDirectory = 32'h8000_3000;
  localparam address_t Record = 32'h8000_4000;

  localparam address_t RegisterBase = DefaultGeometry.register_base;

  typedef logic [StampBits-1:0] stamp_t;

  // The front's three state machines, with a bit for each state in the order of its enum.
  typedef struct packed {
    logic fault, restart, range, compare, operate, replay, refill, lookup, decode, idle;
  } front_t;

  typedef struct packed {
    logic finish, install, move, fetch, evict, scan, directory, resolve, walk, idle;
  } refill_t;

  typedef struct packed {
    logic done, stamp, read, page, row, stride, rows, bytes, first, idle;
  } stamper_t;

  // The words of memory that are remembered.
  typedef enum logic [2:0] {
    Elsewhere,
    AtRootTable,
    AtLeafTable,
    AtRootDirectory,
    AtLeafDirectory,
    AtRecord
  } place_e;

  function automatic place_e place_of(address_t address);
    address_t word = unit_first(address, 4);
    address_t upper = Watched / MegapageBytes * 4;
    address_t lower = Watched % MegapageBytes / PageBytes * 4;
    case (word)
      RootTable + upper: return AtRootTable;
      LeafTable + lower: return AtLeafTable;
      RootDirectory + upper: return AtRootDirectory;
      LeafDirectory + lower: return AtLeafDirectory;
      Record + Watched % PageBytes / SubPageBytes * 4: return AtRecord;
      default: return Elsewhere;
    endcase
  endfunction

  // The frame in the root table's entry, which is a megapage if it is readable.
  function automatic page_t root_frame(logic readable);
    return readable ? {Watched[31:22], 10'd0} : LeafTable[31:12];
  endfunction

  function automatic logic is_record(address_t address);
    return same_unit(address, Record, 4 * SubPages);
  endfunction

  function automatic logic has_index(logic [31:0] indices);
    logic found = 1'b0;
    for (int i = 0; i < 4; i++) found |= indices[8*i+:8] == WatchedIndex;
    return found;
  endfunction

  function automatic logic in_registers(address_t address);
    return same_unit(address, RegisterBase, RegisterWindowBytes);
  endfunction

  function automatic logic is_watched(address_t address);
    return same_unit(address, Watched, SubPageBytes);
  endfunction

  function automatic logic is_register(address_t address, logic [11:0] offset);
    return unit_first(address, 4) == (RegisterBase | 32'(offset));
  endfunction

  function automatic logic changes_memory(address_t address);
    return is_register(address, RegDmaStart) || is_register(address, RegRangeCommand) ||
        is_register(address, RegDirectWays);
  endfunction

  function automatic logic covers(page_t page, logic mega, address_t address);
    return same_unit({page, 12'd0}, address, mega ? MegapageBytes : PageBytes);
  endfunction

  function automatic logic maps_safely(page_t page, page_t frame, logic mega);
    return (!covers(page, mega, Watched) || covers(frame, mega, Watched)) &&
        (!covers(frame, mega, RegisterBase) || covers(page, mega, RegisterBase));
  endfunction

  // The range stamper stamps the sub-page at `target`, or learns that its page has no stamps.
  function automatic logic stamper_visits(address_t target, address_t address, logic stamps,
                                          logic finds_none, logic mega);
    if (stamps) return same_unit(address, target, SubPageBytes);
    return finds_none && same_unit(address, target, mega ? MegapageBytes : PageBytes);
  endfunction

endpackage
