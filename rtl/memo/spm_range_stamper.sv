// Stamps what a register write is about to change: a copy's destination, an invalidated range, or
// the direct window. It reads the operands from their registers, as firmware could.
module spm_range_stamper
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry = DefaultGeometry,
    parameter int unsigned SubPages = 16
) (
    input logic clk_i,
    input logic rst_ni,

    // The register write, held until `done_o`.
    input  logic        request_i,
    input  logic [11:0] offset_i,
    input  logic [31:0] data_i,
    output logic        done_o,
    output logic        breaks_o,   // it drops every dirty block, and so those of the records

    output logic        word_valid_o,
    output logic [11:0] word_offset_o,
    input  logic        word_done_i,
    input  logic [31:0] word_data_i,

    output address_t address_o,
    output logic     finds_o,    // the entry with the stamps of its page
    input  logic     found_i,
    input  logic     holds_i,
    input  logic     mega_i,     // nothing in its megapage is tracked
    output logic     reads_o,
    output logic     stamps_o
);

  localparam int unsigned SubPageBytes = PageBytes / SubPages;

  typedef enum logic [3:0] {
    Idle,
    First,
    Bytes,
    Rows,
    Stride,
    Row,
    Page,
    Read,
    Stamp,
    Done
  } state_e;

  (* fsm_encoding = "none" *) state_e state_q;  // as in spm_front
  address_t row_q, last_q;
  logic [31:0] stride_q, more_bytes_q;  // in a row, after the first
  logic [15:0] rows_q;  // a copy of more rows stamps all memory
  logic copies;

  assign copies = offset_i == RegDmaStart;

  always_comb begin
    {done_o, breaks_o, word_valid_o, finds_o, reads_o, stamps_o} = '0;
    word_offset_o = 'x;
    if (request_i) begin
      done_o = state_q == Done;
      breaks_o = done_o && offset_i == RegRangeCommand &&
          (data_i & (RangeAll | RangeInvalidate | RangeClean)) == (RangeAll | RangeInvalidate);
      word_valid_o = state_q inside {First, Bytes, Rows, Stride};
      finds_o = state_q == Page;
      reads_o = state_q == Read;
      stamps_o = state_q == Stamp;
      case (state_q)
        First:   word_offset_o = copies ? RegDmaDestination : RegRangeAddress;
        Bytes:   word_offset_o = copies ? RegDmaBytes : RegRangeBytes;
        Rows:    word_offset_o = RegDmaRows;
        default: word_offset_o = RegDmaDestinationStride;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (request_i) begin
      case (state_q)
        Idle: begin
          rows_q <= 16'd1;
          if (offset_i == RegDirectWays) begin
            {state_q, row_q, more_bytes_q} <= {
              Row, Geometry.direct_base, Geometry.size_bytes - 32'd1
            };
          end else if (!copies && (data_i & RangeInvalidate) == '0) begin
            state_q <= Done;
          end else if (!copies && (data_i & RangeAll) != '0) begin
            {state_q, row_q, more_bytes_q} <= {Row, 32'd0, 32'hffff_ffff};
          end else begin
            state_q <= First;
          end
        end

        First: if (word_done_i) {state_q, row_q} <= {Bytes, word_data_i};

        Bytes: begin
          if (word_done_i) begin
            more_bytes_q <= word_data_i - 1;
            if (word_data_i == '0) state_q <= Done;
            else if (!copies) state_q <= Row;
            else state_q <= word_data_i > Geometry.size_bytes ? Done : Rows;
          end
        end

        Rows: begin
          if (word_done_i) begin
            if (word_data_i[31:16] != '0) begin
              {state_q, row_q, more_bytes_q} <= {Row, 32'd0, 32'hffff_ffff};
            end else begin
              rows_q  <= word_data_i[15:0];
              state_q <= word_data_i[15:0] == '0 ? Done : Stride;
            end
          end
        end

        Stride: if (word_done_i) {state_q, stride_q} <= {Row, word_data_i};

        Row: begin
          automatic logic [32:0] reach = 33'(row_q) + 33'(more_bytes_q);

          state_q   <= Page;
          address_o <= unit_first(row_q, SubPageBytes);
          last_q    <= unit_first(reach[32] ? '1 : 32'(reach), SubPageBytes);
          row_q     <= row_q + stride_q;
          rows_q    <= rows_q - 1'b1;
        end

        Page, Stamp: begin
          if (state_q == Page && found_i && holds_i) begin
            state_q <= Read;
          end else if (state_q == Stamp || found_i) begin
            automatic
            address_t
            covered = (state_q == Stamp ? SubPageBytes : mega_i ? MegapageBytes : PageBytes) - 1;

            address_o <= unit_first(address_o | covered, SubPageBytes) + SubPageBytes;
            if (((address_o ^ last_q) & ~covered) == '0) state_q <= rows_q == '0 ? Done : Row;
            else state_q <= unit_offset(~(address_o | covered), PageBytes) == '0 ? Page : Read;
          end
        end

        Read: state_q <= Stamp;

        default: state_q <= Idle;
      endcase
    end

    if (!rst_ni) state_q <= Idle;
  end

endmodule
