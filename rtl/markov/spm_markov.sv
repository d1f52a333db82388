// Markov prefetch, schemes A1 to A4: the registers, and a short queue of work for the table.
//
// A move of the core that finds the queue full goes unrecorded. Firmware's commands wait for room.
module spm_markov
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry = DefaultGeometry,
    parameter int unsigned Rows     = 1024
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input address_t address_i,
    input logic     served_i,

    output logic     valid_o,
    output address_t address_o,
    input  logic     taken_i,
    output logic     learns_o
);

  logic [2:0] scheme_q, fanout_q, answer_count_q;
  logic [6:0] threshold_percent_q;
  logic [7:0] registered;
  logic [1:0] rank;
  logic learn_q, follow_q;
  logic commanded_q;  // the table has the command that the core is waiting for
  logic moves, from_known, prefetches, queries, clears, full, empty, idle, done;
  logic pushes, next_valid, next_is_query;
  address_t from, answers_q[4];
  markov_job_t job, head;

  assign done = idle && empty;
  assign quiet_o = done && !queries && !clears;

  spm_markov_streams #(
      .Geometry(Geometry)
  ) u_streams (
      .registered_o(registered),
      .active_i    (scheme_q != '0 && (learn_q || follow_q)),
      .forget_i    (register_i.offset == RegMarkovMode),
      .moves_o     (moves),
      .from_known_o(from_known),
      .from_o      (from),
      .*
  );

  always_comb begin
    {prefetches, queries, clears} = '0;
    if (register_i.write) begin
      prefetches = register_i.offset == RegMarkovPrefetch;
      queries = register_i.offset == RegMarkovQuery;
      clears = register_i.offset == RegMarkovClear;
    end
  end

  always_comb begin
    job = 'x;
    pushes = 1'b0;
    if (register_i.write) begin
      job = '{follow: prefetches, query: queries, learn: 1'b0, from : 'x, to: register_i.data};
      pushes = !full && (prefetches || (queries && !commanded_q));
    end else if (moves) begin
      job = '{
          learn: learn_q && from_known,
          follow: follow_q,
          query: 1'b0,
          from : from,
          to: address_i
      };
      pushes = !full && (job.learn || job.follow);
    end
  end

  spm_fifo #(
      .Depth (4),
      .item_t(markov_job_t)
  ) u_jobs (
      .clk_i,
      .rst_ni,
      .store_i(pushes),
      .push_i (pushes),
      .item_i (job),
      .full_o (full),
      .pop_i  (idle && !empty),
      .head_o (head),
      .empty_o(empty)
  );

  spm_markov_table #(
      .Geometry(Geometry),
      .Rows    (Rows)
  ) u_table (
      .clk_i,
      .rst_ni,
      .scheme_i           (scheme_q),
      .threshold_percent_i(threshold_percent_q),
      .fanout_i           (fanout_q),
      .idle_o             (idle),
      .clear_i            (clears && done && !commanded_q),
      .start_i            (idle && !empty),
      .job_i              (head),
      .learns_o,
      .next_valid_o       (next_valid),
      .next_is_query_o    (next_is_query),
      .next_rank_o        (rank),
      .next_address_o     (address_o),
      .next_taken_i       (next_valid && (next_is_query || taken_i))
  );

  assign valid_o = next_valid && !next_is_query;

  always_comb begin
    register_o = '0;
    if (register_i.write) begin
      register_o.stall = prefetches ? full : (queries || clears) && !(commanded_q && done);
    end
    if (register_i.read) begin
      case (register_i.offset)
        RegMarkovScheme: register_o.data = 32'(scheme_q);
        RegMarkovThreshold: register_o.data = 32'(threshold_percent_q);
        RegMarkovFanout: register_o.data = 32'(fanout_q);
        RegMarkovMode: register_o.data = (learn_q ? ModeLearn : '0) | (follow_q ? ModeFollow : '0);
        RegMarkovAnswerCount: register_o.data = 32'(answer_count_q);
        RegStructureEnable: register_o.data = 32'(registered);
        default: begin
          if (register_i.offset[11:4] == RegMarkovAnswer[11:4] &&
              3'(register_i.offset[3:2]) < answer_count_q) begin
            register_o.data = answers_q[register_i.offset[3:2]];
          end
        end
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (register_i.write) begin
      case (register_i.offset)
        RegMarkovScheme: scheme_q <= register_i.data <= 4 ? 3'(register_i.data) : '0;
        RegMarkovThreshold: threshold_percent_q <= 7'(register_i.data);
        RegMarkovFanout: fanout_q <= 3'(register_i.data);
        RegMarkovMode: begin
          learn_q  <= (register_i.data & ModeLearn) != '0;
          follow_q <= (register_i.data & ModeFollow) != '0;
        end
        RegMarkovClear: if (done) commanded_q <= !commanded_q;
        RegMarkovQuery: begin
          if (pushes) begin
            commanded_q    <= 1'b1;
            answer_count_q <= '0;
          end else if (done) begin
            commanded_q <= 1'b0;
          end
        end
        default: ;
      endcase
    end

    if (next_valid && next_is_query) begin
      answers_q[rank] <= address_o;
      answer_count_q  <= 3'(rank) + 1'b1;
    end

    if (!rst_ni) begin
      scheme_q            <= '0;
      threshold_percent_q <= 7'd50;
      fanout_q            <= 3'd2;
      learn_q             <= 1'b1;
      follow_q            <= 1'b1;
      commanded_q         <= 1'b0;
      answer_count_q      <= '0;
    end
  end

endmodule
