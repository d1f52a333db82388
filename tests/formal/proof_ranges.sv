// The range stamper visits every sub-page that a register write is about to change.
module proof_ranges
  import spm_pkg::*;
  import spm_regs_pkg::*;
  import proof_memo_pkg::*;
(
    input logic clk_i
);

  localparam geometry_t Geometry = DefaultGeometry;

  // The stamper's states.
  localparam logic [3:0] Idle = 0, First = 1, Bytes = 2, Rows = 3, Stride = 4, Row = 5, Done = 9;

  logic rst_ni, begins_anywhere, request_i, done_o, breaks_o, word_valid_o, word_done_i;
  logic finds_o, found_i, holds_i, mega_i, reads_o, stamps_o, finds, answers;
  logic [11:0] offset_i, word_offset_o;
  logic [31:0] data_i, word_data_i;
  address_t address_o;

  proof_induction u_start (.*);

  spm_range_stamper #(.SubPages(SubPages)) u_dut (.*);

  // For each write, the solver picks the registers and any one byte.
  typedef struct packed {
    logic [11:0] offset;
    logic [31:0] data;
    address_t    first;
    logic [31:0] bytes;
    logic [31:0] rows;
    logic [31:0] stride;
    address_t    target;
  } choice_t;

  choice_t choice, choice_q;
  logic copies, splits;

  assign {request_i, offset_i, data_i} = {1'b1, choice_q.offset, choice_q.data};
  assign {copies, splits} = {offset_i == RegDmaStart, offset_i == RegDirectWays};
  assign {word_done_i, found_i} = {word_valid_o && answers, finds_o && finds};

  always_comb begin
    word_data_i = 'x;
    if (word_offset_o == (copies ? RegDmaDestination : RegRangeAddress)) begin
      word_data_i = choice_q.first;
    end
    if (word_offset_o == (copies ? RegDmaBytes : RegRangeBytes)) word_data_i = choice_q.bytes;
    if (word_offset_o == RegDmaRows) word_data_i = choice_q.rows;
    if (word_offset_o == RegDmaDestinationStride) word_data_i = choice_q.stride;
  end

  // The rows that the write changes. One that is longer than the SRAM is refused.
  address_t first;
  logic [31:0] bytes;
  logic [15:0] rows;
  logic everything;

  always_comb begin
    {first, bytes, rows, everything} = {choice_q.first, choice_q.bytes, 16'd0, 1'b0};
    if (splits) begin
      {first, bytes, rows} = {Geometry.direct_base, Geometry.size_bytes, 16'd1};
    end else if (copies && bytes != '0 && bytes <= Geometry.size_bytes) begin
      {everything, rows} = {choice_q.rows[31:16] != '0, choice_q.rows[15:0]};
    end else if (!copies && (data_i & RangeInvalidate) != '0) begin
      {everything, rows} = {(data_i & RangeAll) != '0, 16'(bytes != '0)};
    end
    if (everything) {first, bytes, rows} = {32'd0, 32'hffff_ffff, 16'd1};
  end

  // A visit is owed from when the stamper begins a row that has the byte.
  logic [ 3:0] state;
  logic [15:0] begun_q;
  logic owed_q, in_row;
  address_t next_row_q, row;

  assign state = u_dut.state_q;
  assign row = begun_q == '0 ? first : next_row_q;
  assign in_row = choice_q.target >= row && 33'(choice_q.target) <= 33'(row) + 33'(bytes) - 1;

  always_ff @(posedge clk_i) begin
    if (stamper_visits(choice_q.target, address_o, stamps_o, found_i && !holds_i, mega_i)) begin
      owed_q <= 1'b0;
    end
    if (state == Row) begin
      {begun_q, next_row_q} <= {begun_q + 1'b1, row + choice_q.stride};
      if (in_row || everything) owed_q <= 1'b1;
    end
    if (done_o || !rst_ni) {choice_q, begun_q, owed_q} <= {choice, 17'd0};
  end

  logic lemma, reads_operands, has_first, has_bytes, has_rows;

  assign reads_operands = !splits &&
      (copies || (data_i & (RangeInvalidate | RangeAll)) == RangeInvalidate);
  assign has_first = u_dut.row_q == choice_q.first;
  assign has_bytes = u_dut.more_bytes_q == choice_q.bytes - 1 && copies && choice_q.bytes != '0 &&
      choice_q.bytes <= Geometry.size_bytes;
  assign has_rows = u_dut.rows_q == rows - begun_q;

  always_comb begin
    lemma = state <= Done && (state > Row || !owed_q) && (state >= Row || begun_q == '0);
    case (state)
      Idle:   ;
      First:  lemma &= reads_operands && u_dut.rows_q == 1;
      Bytes:  lemma &= reads_operands && u_dut.rows_q == 1 && has_first;
      Rows:   lemma &= has_first && has_bytes && u_dut.rows_q == 1;
      Stride: lemma &= has_first && has_bytes && has_rows && rows != '0 && !everything;
      Done:   lemma &= !owed_q && begun_q == rows;
      default: begin
        lemma &= has_rows && begun_q <= rows && (state != Row || u_dut.rows_q != '0);
        if (u_dut.rows_q != '0)
          lemma &= u_dut.row_q == row && u_dut.more_bytes_q == (everything ? '1 : bytes - 1);
        if (rows > 1) lemma &= u_dut.stride_q == choice_q.stride;
        if (owed_q) begin
          lemma &= unit_first(address_o, SubPageBytes) <= choice_q.target &&
              choice_q.target <= unit_last(u_dut.last_q, SubPageBytes);
        end
      end
    endcase
  end

  always_comb begin
    if (begins_anywhere) KeptItsPlace : assume (lemma);
    if (rst_ni) begin
      KeepsItsPlace : assert (lemma);
      if (done_o) VisitsEveryChange : assert (!owed_q && begun_q == rows);
      OwesInASecondRow : cover (owed_q && begun_q == 2 && stamps_o);
      EndsAnInvalidation : cover (done_o && !copies && !splits && rows != '0);
    end
  end

endmodule
