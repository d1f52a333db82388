// Prefetches what the words of a block select: index gather, and pointer prefetch.
//
// For each trigger, the descriptors take turns. One whose index array holds the trigger reads the
// indices 96 bytes further on, from the SRAM, and requests their elements. The last turn is the
// pointers': after a miss, or the use of a block that a pointer brought, it reads that block itself,
// and requests 16 bytes at each aligned word that points into the same 16 MiB.
module spm_gather
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter  geometry_t   Geometry   = DefaultGeometry,
    parameter  bit          HasIndices = 1'b1,
    localparam int unsigned BeatBytes  = Geometry.beat_bytes
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input logic     indices_enable_i,
    input logic     pointers_enable_i,
    input news_t    news_i,
    input address_t trigger_address_i,

    // The DMA reads a chunk from the SRAM, or says that its block is not there.
    output logic                       peek_o,
    output address_t                   peek_address_o,
    input  logic                       peek_misses_i,
    input  logic                       peek_beat_i,
    input  logic     [8*BeatBytes-1:0] peek_data_i,

    output logic      valid_o,
    output prefetch_t request_o,
    input  logic      taken_i
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned ChunkBytes = chunk_bytes(BlockBytes);
  localparam int unsigned ChunkBeats = ChunkBytes / BeatBytes;
  localparam int unsigned AheadBytes = (96 + BlockBytes - 1) / BlockBytes * BlockBytes;
  localparam int unsigned PointerReachBytes = 2 ** 24;
  localparam logic [2:0] PointerTurn = 4;
  localparam shape_t PointerShape = '{halfword: 1'b0, more_bytes: 7'd15, stride_bytes: 16'd1};

  typedef enum logic [2:0] {
    Idle,
    Match,
    Peek,
    Scale,
    Request
  } state_e;

  logic [8*BeatBytes-1:0] chunk[ChunkBeats];
  logic [index_bits(ChunkBeats)-1:0] beat_q;
  state_e state_q;
  logic [2:0] turn_q;
  source_e source_q, source;
  address_t block_q, base_q, target_q, previous_q, address, base;
  logic [$clog2(AheadBytes+BlockBytes):0] cursor_q;  // in bytes from the trigger's block
  shape_t shape_q, shape;
  logic points_q;

  logic [3:0] enabled;
  logic has_indices, triggered, pointers, in_range, index_allows, pointer_allows, pointer_asks;
  logic listens, index_looks, wanted;
  state_e after_turn;

  function automatic logic may_hold_pointers(source_e trigger_source);
    return pointers_enable_i && (trigger_source == SourceDemand || trigger_source == SourcePointer);
  endfunction

  assign has_indices = indices_enable_i && enabled != '0;
  assign pointers = turn_q == PointerTurn;
  assign after_turn = pointers ? Idle : Match;

  always_comb begin
    register_o = '0;
    if (register_i.read) begin
      if (register_i.offset == RegGatherEnable) register_o.data = 32'(enabled);
    end
  end

  always_comb begin
    listens = 1'b0;
    if (news_i.trigger) begin
      listens = has_indices || may_hold_pointers(news_i.trigger_source);
      listens &= news_i.trigger_source != SourceGather;
    end
  end

  always_comb begin
    {index_looks, pointer_asks} = '0;
    if (state_q == Match) begin
      index_looks  = !pointers;
      pointer_asks = pointers && may_hold_pointers(source_q);
    end
  end

  if (HasIndices) begin : gen_indices
    spm_gather_descriptors #(
        .Geometry(Geometry)
    ) u_descriptors (
        .enabled_o   (enabled),
        .looks_i     (index_looks),
        .descriptor_i(2'(turn_q)),
        .address_i   (block_q),
        .matches_o   (in_range),
        .base_o      (base),
        .shape_o     (shape),
        .*
    );
  end else begin : gen_no_indices
    logic unused_register;

    assign unused_register = ^register_i;
    assign {enabled, in_range, base, shape} = '0;
  end

  spm_trigger_queue #(
      .Geometry(Geometry)
  ) u_triggers (
      .clk_i,
      .rst_ni,
      .push_i(listens),
      .source_i(news_i.trigger_source),
      .address_i(trigger_address_i),
      .ready_i(state_q == Idle),
      .valid_o(triggered),
      .source_o(source),
      .address_o(address)
  );

  spm_throttle #(
      .Source(SourceGather)
  ) u_index_throttle (
      .credits_i(1'b1),
      .asks_i   (in_range),
      .allows_o (index_allows),
      .*
  );

  spm_throttle #(
      .Source(SourcePointer)
  ) u_pointer_throttle (
      .credits_i(1'b1),
      .asks_i   (pointer_asks),
      .allows_o (pointer_allows),
      .*
  );

  assign peek_o = state_q == Peek;

  always_comb begin
    peek_address_o = 'x;
    if (peek_o) peek_address_o = block_q + unit_first(32'(cursor_q), ChunkBytes);
  end

  always_comb begin
    request_o = 'x;
    wanted = 1'b0;
    valid_o = 1'b0;
    if (state_q == Request) begin
      request_o.source = pointers ? SourcePointer : SourceGather;
      request_o.address = target_q;
      request_o.extra =
          5'((unit_offset(target_q, BlockBytes) + 32'(shape_q.more_bytes)) / BlockBytes);
      wanted = pointers ? points_q :
          request_o.extra != '0 || !same_unit(target_q, previous_q, BlockBytes);
      valid_o = wanted && news_i.has_room;
    end
  end

  assign quiet_o = state_q == Idle ? !triggered : peek_o || (wanted && !news_i.has_room);

  always_ff @(posedge clk_i) begin
    if (peek_beat_i) chunk[beat_q] <= peek_data_i;
  end

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (triggered) begin
          state_q  <= Match;
          turn_q   <= has_indices ? '0 : PointerTurn;
          source_q <= source;
          block_q  <= address;
        end
      end

      Match: begin
        base_q   <= base;
        shape_q  <= pointers ? PointerShape : shape;
        cursor_q <= pointers || source_q == SourceDemand ? '0 : $bits(cursor_q)'(AheadBytes);
        beat_q   <= '0;
        if ((in_range && index_allows) || (pointer_asks && pointer_allows)) state_q <= Peek;
        else {state_q, turn_q} <= {after_turn, turn_q + 1'b1};
      end

      Peek: begin
        if (peek_misses_i) {state_q, turn_q} <= {after_turn, turn_q + 1'b1};
        if (peek_beat_i) begin
          beat_q <= ChunkBeats > 1 ? beat_q + 1'b1 : '0;
          if (32'(beat_q) == ChunkBeats - 1) state_q <= Scale;
        end
      end

      Scale: begin
        automatic address_t lane = unit_offset(unit_first(32'(cursor_q), 4), BeatBytes);
        automatic logic [31:0] word = 32'(chunk[32'(cursor_q)%ChunkBytes/BeatBytes] >> 8 * lane);
        automatic logic [15:0] half = cursor_q[1] ? word[31:16] : word[15:0];
        automatic logic [31:0] index = shape_q.halfword ? 32'(half) : word;
        automatic logic is_near = same_unit(word, block_q, PointerReachBytes);

        state_q  <= Request;
        target_q <= base_q + index * 32'(shape_q.stride_bytes);
        cursor_q <= cursor_q + (shape_q.halfword ? 2 : 4);
        points_q <= word[1:0] == '0 && is_near && !same_unit(word, block_q, BlockBytes);
      end

      default: begin
        if (!wanted || taken_i) begin
          previous_q <= unit_first(target_q, BlockBytes);
          if (32'(cursor_q) == (pointers ? BlockBytes : AheadBytes + BlockBytes)) begin
            {state_q, turn_q} <= {after_turn, turn_q + 1'b1};
          end else begin
            state_q <= unit_offset(32'(cursor_q), ChunkBytes) == '0 ? Peek : Scale;
          end
        end
      end
    endcase

    if (!rst_ni) begin
      state_q    <= Idle;
      previous_q <= '0;
    end
  end

endmodule
