// The predictors that learn from triggers. Each is built in by its bit of `Predictors`, hears the same
// news, and offers one request at a time.
module spm_predictors
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter  geometry_t          Geometry   = DefaultGeometry,
    parameter  logic        [31:0] Predictors = '0,
    localparam int unsigned        BeatBytes  = Geometry.beat_bytes
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic quiet_o,

    input  register_request_t  register_i,
    output register_response_t register_o,

    input logic     [31:0] enabled_i,
    input news_t           news_i,
    input address_t        trigger_address_i,
    input address_t        taken_address_i,

    output logic                       peek_o,
    output address_t                   peek_address_o,
    input  logic                       peek_misses_i,
    input  logic                       peek_beat_i,
    input  logic     [8*BeatBytes-1:0] peek_data_i,

    // A copy or an uncached access, which makes no trigger.
    input logic bypass_i,
    input address_t bypass_address_i,

    output logic                       log_valid_o,
    output log_job_e                   log_job_o,
    output address_t                   log_address_o,
    input  logic                       log_taken_i,
    output logic     [           31:0] log_word_o,
    output logic     [8*BeatBytes-1:0] log_beat_o,
    input  logic                       log_sent_i,
    input  logic                       log_received_i,
    input  logic     [8*BeatBytes-1:0] log_data_i,
    output logic                       log_read_ends_o,

    // Region fetch, gather, the history log and the deltas, in this order.
    output logic      [3:0] valid_o,
    output prefetch_t       requests_o[4],
    input  logic      [3:0] taken_i
);

  logic [3:0] quiet;
  register_response_t gather_register, history_register;
  logic unused_inputs;

  assign unused_inputs = ^{
    bypass_i, bypass_address_i,
    clk_i, rst_ni, register_i, enabled_i, news_i, trigger_address_i, taken_address_i, taken_i,
    peek_misses_i, peek_beat_i, peek_data_i, log_taken_i, log_sent_i, log_received_i, log_data_i
  };
  assign quiet_o = quiet == '1;
  assign register_o = gather_register | history_register;

  if ((Predictors & FeatureRegion) != 0) begin : gen_region
    spm_region_fetch #(
        .Geometry(Geometry)
    ) u_region (
        .quiet_o  (quiet[0]),
        .enable_i ((enabled_i & EnableRegion) != '0),
        .valid_o  (valid_o[0]),
        .request_o(requests_o[0]),
        .taken_i  (taken_i[0]),
        .*
    );
  end else begin : gen_no_region
    assign quiet[0] = 1'b1;
    assign valid_o[0] = 1'b0;
    assign requests_o[0] = '0;
  end

  if ((Predictors & (FeatureGather | FeaturePointer)) != 0) begin : gen_gather
    spm_gather #(
        .Geometry  (Geometry),
        .HasIndices((Predictors & FeatureGather) != 0)
    ) u_gather (
        .quiet_o          (quiet[1]),
        .register_o       (gather_register),
        .indices_enable_i ((enabled_i & EnableGather) != '0),
        .pointers_enable_i((enabled_i & EnablePointer) != '0),
        .valid_o          (valid_o[1]),
        .request_o        (requests_o[1]),
        .taken_i          (taken_i[1]),
        .*
    );
  end else begin : gen_no_gather
    assign quiet[1] = 1'b1;
    assign valid_o[1] = 1'b0;
    assign requests_o[1] = '0;
    assign {gather_register, peek_o, peek_address_o} = '0;
  end

  if ((Predictors & FeatureHistory) != 0) begin : gen_history
    spm_history #(
        .Geometry(Geometry)
    ) u_history (
        .quiet_o   (quiet[2]),
        .register_o(history_register),
        .enable_i  ((enabled_i & EnableHistory) != '0),
        .valid_o   (valid_o[2]),
        .request_o (requests_o[2]),
        .taken_i   (taken_i[2]),
        .*
    );
  end else begin : gen_no_history
    assign quiet[2] = 1'b1;
    assign valid_o[2] = 1'b0;
    assign requests_o[2] = '0;
    assign log_job_o = LogLookUp;
    assign {history_register, log_valid_o, log_address_o, log_word_o, log_beat_o} = '0;
    assign log_read_ends_o = 1'b0;
  end

  if ((Predictors & FeatureDelta) != 0) begin : gen_delta
    spm_delta #(
        .Geometry(Geometry)
    ) u_delta (
        .quiet_o  (quiet[3]),
        .enable_i ((enabled_i & EnableDelta) != '0),
        .valid_o  (valid_o[3]),
        .request_o(requests_o[3]),
        .taken_i  (taken_i[3]),
        .*
    );
  end else begin : gen_no_delta
    assign quiet[3] = 1'b1;
    assign valid_o[3] = 1'b0;
    assign requests_o[3] = '0;
  end

endmodule
