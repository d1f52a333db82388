// The Markov chain: for each state, a block, its four heaviest edges and the weight of all of them.
//
// Edges are kept heaviest first; of two equal ones, the first to reach that weight leads. A new edge
// replaces the lightest. When a count would overflow, the state's counts are halved. Rows are direct
// mapped with a short tag, and an edge is a distance of up to 2^15 blocks, so the table can confuse
// or miss far-apart blocks: that costs only a wrong hint.
module spm_markov_table
  import spm_pkg::*;
#(
    parameter geometry_t   Geometry = DefaultGeometry,
    parameter int unsigned Rows     = 1024
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [2:0] scheme_i,
    input logic [6:0] threshold_percent_i,
    input logic [2:0] fanout_i,

    output logic        idle_o,
    input  logic        clear_i,  // each of these two only while idle
    input  logic        start_i,
    input  markov_job_t job_i,
    output logic        learns_o,

    // next(), a block a cycle.
    output logic           next_valid_o,
    output logic           next_is_query_o,
    output logic     [1:0] next_rank_o,
    output address_t       next_address_o,
    input  logic           next_taken_i
);

  localparam int unsigned BlockBits = $clog2(Geometry.block_bytes);
  localparam int unsigned RowBits = $clog2(Rows);
  localparam int unsigned Edges = 4;

  typedef logic [31-BlockBits:0] block_t;
  typedef logic [11:0] tag_t;

  typedef struct packed {
    logic [15:0] distance;
    logic [5:0]  weight;    // 0: no edge
  } edge_t;

  typedef struct packed {
    tag_t              tag;
    logic [7:0]        total;
    edge_t [Edges-1:0] edges;
  } row_t;

  typedef enum logic [2:0] {
    Idle,
    Clear,
    Match,
    Record,
    Fetch,
    Weigh,
    Answer
  } state_e;

  state_e state_q;
  block_t from_q, to_q, distance;
  row_t stored, row_q, recorded, unused_row;
  logic answers_q, in_reach_q, known_q, chosen, row_enable, row_write;
  logic [1:0] rank_q;
  logic [RowBits-1:0] cleared_q, row_index;
  logic [14:0] bar_q, heaviest_q, sum_q;  // the threshold, a weight and those so far, times 100

  assign idle_o   = state_q == Idle;
  assign learns_o = state_q == Record;
  assign distance = to_q - from_q;

  always_comb begin
    row_enable = start_i;
    row_write  = 1'b0;
    row_index  = RowBits'((job_i.learn ? job_i.from : job_i.to) >> BlockBits);
    if (!idle_o) begin
      row_write  = state_q == Clear || learns_o;
      row_enable = row_write || state_q == Fetch;
      row_index  = state_q == Clear ? cleared_q : RowBits'(learns_o ? from_q : to_q);
    end
  end

  spm_ram #(
      .Words   (Rows),
      .LaneBits($bits(row_t))
  ) u_rows (
      .clk_i,
      .a_enable_i (row_enable),
      .a_write_i  (row_write),
      .a_address_i(row_index),
      .a_data_i   (recorded),
      .a_data_o   (stored),
      .b_enable_i (1'b0),
      .b_write_i  (1'b0),
      .b_address_i('0),
      .b_data_i   ('0),
      .b_data_o   (unused_row)
  );

  // The stored row if it is this block's, or else an empty one.
  function automatic row_t row_of(block_t block);
    row_t row = stored;
    if (row.tag != tag_t'(block >> RowBits)) begin
      row.tag   = tag_t'(block >> RowBits);
      row.total = '0;
      for (int i = 0; i < Edges; i++) row.edges[i].weight = '0;
    end
    return row;
  endfunction

  // Adds 1 to the edge at `rank_q`, and moves it ahead of those that it now outweighs.
  always_comb begin
    automatic edge_t grown = 'x;
    automatic logic [Edges:0] passed = 'x;  // the edges at or behind its new rank, up to its old

    recorded = 'x;
    if (row_write) begin
      recorded = row_q;
      recorded.total = row_q.total + 8'(learns_o);
      grown.distance = 16'(distance);
      grown.weight = known_q ? row_q.edges[rank_q].weight + 1'b1 : 6'd1;
      passed = '0;
      for (int i = 0; i < Edges; i++) begin
        passed[i+1] = in_reach_q &&
            (2'(i) == rank_q || (2'(i) < rank_q && row_q.edges[i].weight < grown.weight));
        if (passed[i+1]) recorded.edges[i] = passed[i] ? row_q.edges[i>0?i-1 : 0] : grown;
      end
    end
  end

  always_comb begin
    automatic edge_t candidate = '0;

    chosen = 1'b0;
    next_address_o = 'x;
    if (state_q == Answer) begin
      candidate = row_q.edges[rank_q];
      next_address_o = 32'(block_t'(to_q + block_t'($signed(candidate.distance)))) << BlockBits;
      case (scheme_i)
        3'd1: chosen = rank_q == '0;
        3'd2: chosen = rank_q == '0 && heaviest_q > bar_q;
        3'd3: chosen = 3'(rank_q) < fanout_i;
        3'd4: chosen = sum_q <= bar_q;
        default: ;
      endcase
      chosen &= candidate.weight != '0;
    end
  end

  assign next_valid_o = chosen;
  assign next_rank_o  = rank_q;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (clear_i) begin
          state_q <= Clear;
        end else if (start_i) begin
          state_q         <= job_i.learn ? Match : Weigh;
          from_q          <= block_t'(job_i.from >> BlockBits);
          to_q            <= block_t'(job_i.to >> BlockBits);
          answers_q       <= job_i.follow || job_i.query;
          next_is_query_o <= job_i.query;
        end
      end

      Clear: begin
        cleared_q <= cleared_q + 1'b1;
        if (cleared_q == '1) state_q <= Idle;
      end

      Match, Weigh: begin
        automatic row_t row = row_of(state_q == Match ? from_q : to_q);

        // The heaviest edge stands for all of them in the test for overflow.
        if (state_q == Match && (stored.total == '1 || stored.edges[0].weight == '1)) begin
          row.total >>= 1;
          for (int i = 0; i < Edges; i++) row.edges[i].weight >>= 1;
        end
        row_q <= row;

        if (state_q == Weigh) begin
          state_q <= Answer;
          heaviest_q <= 15'(stored.edges[0].weight * 100);
          bar_q <= 15'(threshold_percent_i) * 15'(stored.total);
          sum_q <= '0;
          rank_q <= '0;
        end else begin
          state_q    <= Record;
          in_reach_q <= block_t'($signed(16'(distance))) == distance;
          known_q <= 1'b0;
          rank_q  <= 2'(Edges - 1);
          for (int i = 0; i < Edges; i++) begin
            if (row.edges[i].weight != '0 && row.edges[i].distance == 16'(distance)) begin
              known_q <= 1'b1;
              rank_q  <= 2'(i);
            end
          end
        end
      end

      Record: state_q <= answers_q ? Fetch : Idle;

      Fetch: state_q <= Weigh;

      default: begin
        if (!chosen || (next_taken_i && rank_q == 2'(Edges - 1))) state_q <= Idle;
        if (next_taken_i) begin
          rank_q <= rank_q + 1'b1;
          sum_q  <= sum_q + 15'(row_q.edges[rank_q].weight * 100);
        end
      end
    endcase

    // Clearing writes this empty row.
    if (clear_i || !rst_ni) {row_q, in_reach_q} <= '0;
    if (!rst_ni) begin
      state_q   <= Clear;
      cleared_q <= '0;
    end
  end

endmodule
