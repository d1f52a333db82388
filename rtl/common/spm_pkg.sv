// Types and address arithmetic that the subsystem's blocks share.
//
// Signals between blocks are as wide as the largest geometry needs. Synthesis removes the bits that
// a smaller one leaves constant.
package spm_pkg;

  typedef logic [31:0] address_t;
  typedef logic [3:0] way_t;

  // The parameters of spm_subsystem that most blocks need, and what follows from them.
  typedef struct packed {
    int unsigned size_bytes;
    int unsigned block_bytes;
    int unsigned ways;
    int unsigned way_bytes;
    int unsigned span_bytes;       // no transfer leaves an aligned span
    int unsigned beat_bytes;
    int unsigned burst_bytes;
    int unsigned reads;
    int unsigned writes;
    address_t    direct_base;
    address_t    register_base;
    address_t    cacheable_first;
    address_t    cacheable_last;
  } geometry_t;

  // The default parameters, so that each block elaborates by itself.
  localparam geometry_t DefaultGeometry = '{
      size_bytes: 65536,
      block_bytes: 32,
      ways: 4,
      way_bytes: 16384,
      span_bytes: 512,
      beat_bytes: 8,
      burst_bytes: 2048,
      reads: 8,
      writes: 8,
      direct_base: 32'h4000_0000,
      register_base: 32'h4100_0000,
      cacheable_first: 32'h0000_0000,
      cacheable_last: 32'hffff_ffff
  };

  localparam int unsigned RegisterWindowBytes = 4096;

  // An AXI4 address transfer. Every burst is INCR.
  typedef struct packed {
    logic [7:0] id;
    address_t   addr;
    logic [7:0] len;
    logic [2:0] size;
    logic       cacheable;
  } axi_burst_t;

  // Who asked for a block. A line keeps its source until the core first uses it.
  typedef enum logic [2:0] {
    SourceDemand,
    SourceHint,  // firmware, the next line or the Markov table
    SourceRegion,
    SourceDelta,
    SourceGather,
    SourcePointer,
    SourceHistory
  } source_e;

  // One way of one set in the block map.
  typedef struct packed {
    source_e  source;
    logic     dirty;
    logic     valid;
    address_t address;
  } line_t;

  // A request for `extra` + 1 consecutive blocks.
  typedef struct packed {
    source_e    source;
    logic [4:0] extra;
    address_t   address;
  } prefetch_t;

  // A copy, as firmware describes it.
  typedef struct packed {
    address_t    source;
    address_t    destination;
    logic [31:0] bytes;
    logic [31:0] rows;
    logic [31:0] source_stride;
    logic [31:0] destination_stride;
  } copy_t;

  // The part of a copy that lies in one span of memory.
  typedef struct packed {
    logic     outbound;   // from the direct ways to memory
    logic     ends_copy;
    address_t offset;     // in the SRAM, of the byte that belongs in lane 0 of the first beat
    address_t last;
    address_t first;
  } piece_t;

  // Work for the Markov table.
  typedef struct packed {
    logic           learn;   // the transition from `from` to `to`
    logic           follow;  // prefetch next(`to`)
    logic           query;   // or only answer with it
    address_t from;
    address_t       to;
  } markov_job_t;

  // What every predictor hears. A trigger is a miss, or the first use of a prefetched block.
  typedef struct packed {
    logic       trigger;
    source_e    trigger_source;  // SourceDemand for a miss
    logic       issued;          // the DMA fetches a requested block
    logic       skipped;         // or has no need or way to
    source_e    taken_source;
    logic       has_room;        // the queue has room for requests that can wait
    logic [3:0] accuracy;        // in sixteenths: what an issued block adds to a debt
    logic       clearing;        // after reset, with no triggers meanwhile
    logic [6:0] clear_index;
  } news_t;

  typedef logic [8:0] debt_t;
  typedef logic [9:0] delta_t;  // a signed step in blocks
  typedef logic [21:0] position_t;  // in the history log

  // How a gather's index selects bytes.
  typedef struct packed {
    logic        halfword;
    logic [6:0]  more_bytes;
    logic [15:0] stride_bytes;
  } shape_t;

  typedef enum logic [1:0] {
    LogLookUp,
    LogReplay,
    LogAppend,
    LogIndex
  } log_job_e;

  localparam int unsigned LogAppendBytes = 32;
  localparam int unsigned LogReplayBytes = 64;

  typedef enum logic [2:0] {
    WriteBack,
    WriteCopy,
    WriteUncached,
    WriteLogWord,
    WriteLogBurst
  } write_e;

  // What the sequencer is doing.
  typedef enum logic [3:0] {
    JobMiss,
    JobPrefetch,
    JobUncached,
    JobPeek,      // at a chunk of the SRAM, for gather
    JobLog,       // a transfer of the history log
    JobVisit,     // to a block or line, for maintenance
    JobProbe,     // of a block that a piece of a copy touches
    JobTransfer,  // of that piece
    JobDiscard    // of a block whose fill failed
  } job_e;

  // What the DMA commits to in this cycle, for the counters.
  typedef struct packed {
    logic        miss;
    logic        prefetch;
    logic        uncached;
    logic        write_back;
    logic        read;
    logic        write;
    logic        copy;
    logic [12:0] bus_bytes;   // of the read, of the write, or of each
    logic [12:0] copy_bytes;
  } dma_events_t;

  typedef struct packed {
    logic     write_back;
    logic     copy_read;
    logic     copy_write;
    address_t address;
  } dma_faults_t;

  // The core's access to a register, held until no block stalls it. Each block decodes its own
  // offsets and answers zeros to all others.
  typedef struct packed {
    logic        read;
    logic        write;
    logic [11:0] offset;
    logic [31:0] data;
  } register_request_t;

  typedef struct packed {
    logic        stall;
    logic        error;
    logic [31:0] data;
  } register_response_t;

  localparam int unsigned PageBytes = 4096;
  localparam int unsigned MegapageBytes = 1024 * PageBytes;

  typedef logic [19:0] page_t;
  typedef logic [4:0] entry_t;  // of the DTLB

  // What a DTLB entry must be good for.
  typedef enum logic [1:0] {
    NeedLoad,
    NeedStore,
    NeedStamps,   // of a virtual address, for an instruction
    NeedPhysical  // stamps of a physical address, with no translation
  } need_e;

  typedef struct packed {
    logic     valid;
    logic     mega;
    logic     resolved;  // the stamp directory was asked, or tracking is off
    logic     writable;
    logic     holds;     // the stamps of `record`
    page_t    page;
    page_t    frame;
    address_t record;
  } translation_t;

  // One word of a stamp record.
  typedef struct packed {
    logic [7:0]  index;
    logic [23:0] stamp;
  } sub_page_t;

  // The five instructions have their funct3. `last_update` is two operations.
  typedef enum logic [3:0] {
    OpNumStores,
    OpGetIndex,
    OpStoreIndex,
    OpSubPageUpdate,
    OpCheck,
    OpStructureUpdate,
    OpIllegal,
    OpRegister,
    OpRestart,  // a write of MEMO_DIRECTORY
    OpRange,  // a register write that changes memory
    OpAccess
  } op_e;

  // An access that the DTLB or the memo unit makes for itself, held until it is done.
  typedef struct packed {
    logic        valid;
    logic        write;
    address_t    address;
    logic [31:0] data;
  } word_request_t;

  typedef struct packed {
    logic        done;
    logic        failed;
    logic [31:0] data;    // 0 if it failed
  } word_answer_t;

  // Bits that hold an index below `count`.
  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  // A unit is any aligned power of two of bytes: a beat, a block, a span, a window.
  function automatic address_t unit_first(address_t address, int unsigned unit_bytes);
    return address & ~(unit_bytes - 1);
  endfunction

  function automatic address_t unit_last(address_t address, int unsigned unit_bytes);
    return address | (unit_bytes - 1);
  endfunction

  function automatic address_t unit_offset(address_t address, int unsigned unit_bytes);
    return address & (unit_bytes - 1);
  endfunction

  function automatic logic same_unit(address_t a, address_t b, int unsigned unit_bytes);
    return unit_first(a ^ b, unit_bytes) == '0;
  endfunction

  // The address in the unit of `base` that has the offset of `address`.
  function automatic address_t in_unit(address_t base, address_t address, int unsigned unit_bytes);
    return unit_first(base, unit_bytes) | unit_offset(address, unit_bytes);
  endfunction

  // Adds to the offset in a unit alone, which keeps the carry chain short.
  function automatic address_t unit_step(address_t address, address_t step,
                                         int unsigned unit_bytes);
    return in_unit(address, address + step, unit_bytes);
  endfunction

  function automatic logic between(address_t address, address_t first, address_t last);
    return (first == '0 || address >= first) && (last == '1 || address <= last);
  endfunction

  // The bytes that a peek reads.
  function automatic int unsigned chunk_bytes(int unsigned block_bytes);
    return block_bytes < 32 ? block_bytes : 32;
  endfunction

  function automatic logic is_trusted(debt_t debt);
    return debt < 256;
  endfunction

  // A useful block pays 16 back, so a predictor breaks even at `accuracy` sixteenths.
  function automatic debt_t credited(debt_t debt);
    return debt[8:4] != '0 ? {debt[8:4] - 1'b1, debt[3:0]} : '0;
  endfunction

  function automatic debt_t charged(debt_t debt, logic [3:0] accuracy);
    logic [9:0] sum = 10'(debt) + 10'(accuracy);
    return sum[9] ? '1 : sum[8:0];
  endfunction

  // The byte lanes of a transfer's beat, given whether it is the first, the last, both or neither.
  function automatic logic [31:0] beat_strobes(logic is_first, address_t first, logic is_last,
                                               address_t last, int unsigned beat_bytes);
    logic [31:0] strobes = '1;
    if (is_first) strobes &= 32'hffff_ffff << unit_offset(first, beat_bytes);
    if (is_last) strobes &= ~(32'hffff_fffe << unit_offset(last, beat_bytes));
    return strobes;
  endfunction

endpackage
