// Region fetch: the gain of large blocks, only where they pay.
//
// A miss fetches the rest of its span. Two triggers in neighbouring blocks of a span show a walk,
// and fetch the next span in its direction. Debt is kept for each 16 KiB zone, so one sparse data
// structure does not throttle the streams beside it. A zone in debt fetches for one miss in 128, and
// also earns credit for each miss that a fetch would plainly have saved.
module spm_region_fetch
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
    input address_t taken_address_i,

    output logic      valid_o,
    output prefetch_t request_o,
    input  logic      taken_i
);

  localparam int unsigned BlockBytes = Geometry.block_bytes;
  localparam int unsigned SpanBytes = Geometry.span_bytes;
  localparam int unsigned ZoneBytes = 16384;
  localparam logic [4:0] LastOffset = 5'(SpanBytes / BlockBytes - 1);

  // A span that the core has been in lately.
  typedef struct packed {
    logic        valid;
    logic        fetched;
    logic        chained;
    logic [4:0]  offset;   // in blocks, of the latest trigger
    logic [11:0] tag;
  } entry_t;

  logic [$bits(entry_t)-1:0] entries[32];
  debt_t debts[64];
  logic [6:0] refusals_q;
  logic after_q, before_q, neighbour_q, ascends_q;  // what is left to request
  logic [4:0] offset_q;
  address_t span_q;

  logic triggers, charges, misses, trusted, ascends, walks, fetches, chains;
  logic [4:0] offset, entry_index;
  logic [5:0] zone_index;
  entry_t entry, entry_d;
  debt_t debt_d;
  logic  unused_news;

  assign unused_news = ^news_i;
  assign triggers = news_i.trigger && enable_i;
  assign charges = news_i.issued && news_i.taken_source == SourceRegion;

  function automatic address_t fold(address_t value, int unsigned bits);
    return value ^ value >> bits;
  endfunction

  // The debts have one port, and a trigger takes it first.
  always_comb begin
    {misses, trusted, ascends, walks, fetches, chains, offset, entry, entry_d, debt_d} = '0;
    entry_index = 5'(news_i.clear_index);
    zone_index = 6'(news_i.clear_index);
    if (triggers || charges) begin
      zone_index = 6'(fold((triggers ? trigger_address_i : taken_address_i) / ZoneBytes, 6));
      trusted = is_trusted(debts[zone_index]);
      if (triggers) begin
        entry_index = 5'(fold(trigger_address_i / SpanBytes, 5));
        offset = 5'(unit_offset(trigger_address_i, SpanBytes) / BlockBytes);
        entry_d = '{
            valid: 1'b1,
            offset: offset,
            tag: 12'(trigger_address_i / SpanBytes / 32),
            default: 0
        };
        entry = entries[entry_index];
        if (!entry.valid || entry.tag != entry_d.tag) entry = entry_d;

        misses = news_i.trigger_source == SourceDemand;
        ascends = 6'(offset) == 6'(entry.offset) + 1'b1;
        walks = ascends || 6'(offset) + 1'b1 == 6'(entry.offset);
        fetches = misses && !entry.fetched && (trusted || refusals_q == '1);
        chains = walks && !entry.chained && trusted;
        entry_d.fetched = entry.fetched || fetches;
        entry_d.chained = entry.chained || chains;
      end
      if (triggers) begin
        debt_d = debts[zone_index];
        if (news_i.trigger_source == SourceRegion || (misses && walks)) debt_d = credited(debt_d);
      end else begin
        debt_d = charged(debts[zone_index], news_i.accuracy);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (triggers || news_i.clearing) entries[entry_index] <= entry_d;
    if (triggers || charges || news_i.clearing) debts[zone_index] <= debt_d;
  end

  assign valid_o = after_q || before_q || neighbour_q;
  assign quiet_o = !valid_o;

  always_comb begin
    automatic address_t step = 'x;

    request_o = 'x;
    if (valid_o) begin
      step = after_q || before_q ? '0 : ascends_q ? SpanBytes : -SpanBytes;
      request_o = '{source: SourceRegion, extra: LastOffset, address: span_q + step};
      if (after_q) begin
        request_o.extra = LastOffset - offset_q - 1'b1;
        request_o.address |= unit_offset((32'(offset_q) + 1) * BlockBytes, SpanBytes);
      end else if (before_q) begin
        request_o.extra = offset_q - 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (taken_i) begin
      after_q <= 1'b0;
      before_q <= before_q && after_q;
      neighbour_q <= neighbour_q && (after_q || before_q);
    end

    if (triggers) begin
      if (misses && !entry.fetched && !trusted) refusals_q <= refusals_q + 1'b1;
      if ((fetches && LastOffset != '0) || chains) begin
        after_q     <= fetches && offset != LastOffset;
        before_q    <= fetches && offset != '0;
        neighbour_q <= chains;
        ascends_q   <= ascends;
        offset_q    <= offset;
        span_q      <= unit_first(trigger_address_i, SpanBytes);
      end
    end

    if (!rst_ni) {after_q, before_q, neighbour_q, refusals_q} <= '0;
  end

endmodule
