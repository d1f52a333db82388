// Markov prediction on deltas, for strides and repeating patterns too wide for region fetch.
//
// A miss, or the use of one of its own blocks, joins the nearest of eight streams within 511 blocks,
// or else replaces the oldest. The step trains the table, and the chain is then followed eight steps.
// After a correct prediction, earlier walks have requested all but the last two.
module spm_delta
  import spm_pkg::*;
#(
    parameter geometry_t Geometry = DefaultGeometry
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input logic     enable_i,
    input news_t    news_i,
    input address_t trigger_address_i,

    output logic      valid_o,
    output prefetch_t request_o,
    input  logic      taken_i
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);
  localparam logic [2:0] CoveredSteps = 6;

  typedef logic [31-BlockBits:0] block_t;

  typedef struct packed {
    block_t block;
    delta_t last;
    delta_t earlier;
  } stream_t;

  typedef enum logic [2:0] {
    Idle,
    Search,
    Recall,
    Train,
    Look,
    Step
  } state_e;

  stream_t stream;  // the one at `count_q`, in a search
  state_e  state_q;
  block_t block_q, next_block;
  delta_t last_q, before_q, seen_q, next;
  logic [9:0] nearest_q;  // in blocks; 512 while there is no stream in reach
  logic [2:0] count_q, stream_q, oldest_q;
  logic missed_q, allowed_q;

  logic listens, triggered, starts, allows, joins, reads, trains, replaces, predicts;
  source_e  source;
  address_t address;

  assign starts  = state_q == Idle && triggered;
  assign quiet_o = state_q == Idle && !triggered;

  always_comb begin
    listens = 1'b0;
    if (news_i.trigger)
      listens = enable_i && news_i.trigger_source inside {SourceDemand, SourceDelta};
  end

  always_comb begin
    joins = 'x;
    {reads, trains, replaces} = '0;
    if (state_q != Idle) begin
      joins = !nearest_q[9];
      reads = state_q == Recall || state_q == Look;
      trains = state_q == Train && joins && nearest_q != '0;
      replaces = state_q == Train && !joins;
    end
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
      .Source(SourceDelta)
  ) u_throttle (
      .credits_i(enable_i),
      .asks_i   (starts),
      .allows_o (allows),
      .*
  );

  spm_delta_table u_table (
      .clk_i,
      .clearing_i   (news_i.clearing),
      .clear_index_i(news_i.clear_index),
      .read_i       (reads),
      .asks_i       (state_q == Step),
      .last_i       (last_q),
      .before_i     (before_q),
      .train_i      (trains),
      .seen_i       (seen_q),
      .predicts_o   (predicts),
      .next_o       (next)
  );

  always_comb begin
    next_block = 'x;
    request_o = 'x;
    valid_o = 1'b0;
    if (state_q == Step) begin
      next_block = block_q + block_t'($signed(next));
      request_o = '{source: SourceDelta, extra: '0, address: 32'(next_block) << BlockBits};
      valid_o = predicts && (missed_q || count_q >= CoveredSteps);
    end
  end

  // A new stream has no steps yet, and clearing writes the zeros that reset left.
  spm_table #(
      .Words   (8),
      .WordBits($bits(stream_t))
  ) u_streams (
      .clk_i,
      .write_i      (news_i.clearing || trains || replaces),
      .write_index_i(news_i.clearing ? 3'(news_i.clear_index) : stream_q),
      .word_i       ({block_q, seen_q, last_q}),
      .read_i       (starts || state_q == Search),
      .read_index_i (starts ? '0 : count_q + 1'b1),
      .word_o       (stream)
  );

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (triggered) begin
          state_q <= Search;
          block_q <= block_t'(address >> BlockBits);
          missed_q <= source == SourceDemand;
          allowed_q <= allows;
          nearest_q <= 10'd512;
          stream_q <= oldest_q;
          count_q <= '0;
          seen_q <= '0;
          last_q <= '0;
        end
      end

      Search: begin
        automatic block_t step = block_q - stream.block;
        automatic logic [9:0] distance = step[9] ? -10'(step) : 10'(step);

        if (block_t'($signed(10'(step))) == step && distance < nearest_q) begin
          nearest_q <= distance;
          stream_q  <= count_q;
          seen_q    <= 10'(step);
          last_q    <= stream.last;
          before_q  <= stream.earlier;
        end
        count_q <= count_q + 1'b1;
        if (count_q == '1) state_q <= Recall;
      end

      Recall: state_q <= Train;

      Train: begin
        state_q  <= trains && allowed_q ? Look : Idle;
        last_q   <= seen_q;
        before_q <= last_q;
        if (!joins) oldest_q <= oldest_q + 1'b1;
      end

      Look: state_q <= Step;

      default: begin
        if (!valid_o || taken_i) begin
          state_q  <= predicts && count_q != '1 ? Look : Idle;
          block_q  <= next_block;
          last_q   <= next;
          before_q <= last_q;
          count_q  <= count_q + 1'b1;
        end
      end
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      {block_q, seen_q, last_q} <= '0;
      oldest_q <= '0;
    end
  end

endmodule
