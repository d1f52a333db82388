// The register map. `make generate` writes this file from spm_regs.def.
package spm_regs_pkg;
  /* verilator lint_off UNUSEDPARAM */

  // Byte offsets in the register window.
  localparam logic [11:0] RegId = 12'h000;
  localparam logic [11:0] RegSizeBytes = 12'h004;
  localparam logic [11:0] RegBlockBytes = 12'h008;
  localparam logic [11:0] RegWays = 12'h00c;
  localparam logic [11:0] RegFeatures = 12'h010;
  localparam logic [11:0] RegDirectBase = 12'h014;
  localparam logic [11:0] RegDirectWays = 12'h018;
  localparam logic [11:0] RegLatencyCycles = 12'h01c;
  localparam logic [11:0] RegReadLimit = 12'h020;
  localparam logic [11:0] RegError = 12'h024;
  localparam logic [11:0] RegErrorAddress = 12'h028;
  localparam logic [11:0] RegRangeAddress = 12'h040;
  localparam logic [11:0] RegRangeBytes = 12'h044;
  localparam logic [11:0] RegRangeCommand = 12'h048;
  localparam logic [11:0] RegDmaSource = 12'h080;
  localparam logic [11:0] RegDmaDestination = 12'h084;
  localparam logic [11:0] RegDmaBytes = 12'h088;
  localparam logic [11:0] RegDmaRows = 12'h08c;
  localparam logic [11:0] RegDmaSourceStride = 12'h090;
  localparam logic [11:0] RegDmaDestinationStride = 12'h094;
  localparam logic [11:0] RegDmaStart = 12'h098;
  localparam logic [11:0] RegDmaStarted = 12'h09c;
  localparam logic [11:0] RegDmaFinished = 12'h0a0;
  localparam logic [11:0] RegDmaWait = 12'h0a4;
  localparam logic [11:0] RegPrefetch = 12'h0c0;
  localparam logic [11:0] RegPrefetchEnable = 12'h0c4;
  localparam logic [11:0] RegPrefetchAccuracy = 12'h0c8;
  localparam logic [11:0] RegPrefetchBlocks = 12'h0cc;
  localparam logic [11:0] RegHistoryAddress = 12'h0d0;
  localparam logic [11:0] RegHistoryBytes = 12'h0d4;
  localparam logic [11:0] RegMarkovScheme = 12'h100;
  localparam logic [11:0] RegMarkovThreshold = 12'h104;
  localparam logic [11:0] RegMarkovFanout = 12'h108;
  localparam logic [11:0] RegMarkovMode = 12'h10c;
  localparam logic [11:0] RegMarkovClear = 12'h110;
  localparam logic [11:0] RegMarkovPrefetch = 12'h114;
  localparam logic [11:0] RegMarkovQuery = 12'h118;
  localparam logic [11:0] RegMarkovAnswerCount = 12'h11c;
  localparam logic [11:0] RegMarkovAnswer = 12'h120;
  localparam logic [11:0] RegStructureEnable = 12'h130;
  localparam logic [11:0] RegStructureFirst = 12'h140;
  localparam logic [11:0] RegStructureLast = 12'h160;
  localparam logic [11:0] RegGatherEnable = 12'h180;
  localparam logic [11:0] RegGatherFirst = 12'h190;
  localparam logic [11:0] RegGatherLast = 12'h1a0;
  localparam logic [11:0] RegGatherBase = 12'h1b0;
  localparam logic [11:0] RegGatherShape = 12'h1c0;
  localparam logic [11:0] RegCounter = 12'h400;

  // Values and bits.
  localparam logic [31:0] IdValue = 32'h53504d31;
  localparam logic [31:0] FeatureCopy = 32'h00000001;
  localparam logic [31:0] FeatureMarkov = 32'h00000002;
  localparam logic [31:0] FeatureRegion = 32'h00000004;
  localparam logic [31:0] FeatureDelta = 32'h00000008;
  localparam logic [31:0] FeatureGather = 32'h00000010;
  localparam logic [31:0] FeaturePointer = 32'h00000020;
  localparam logic [31:0] FeatureHistory = 32'h00000040;
  localparam logic [31:0] ErrorWriteBack = 32'h00000001;
  localparam logic [31:0] ErrorCopyRead = 32'h00000002;
  localparam logic [31:0] ErrorCopyWrite = 32'h00000004;
  localparam logic [31:0] ErrorCopyRefused = 32'h00000008;
  localparam logic [31:0] RangeClean = 32'h00000001;
  localparam logic [31:0] RangeInvalidate = 32'h00000002;
  localparam logic [31:0] RangeAll = 32'h00000004;
  localparam logic [31:0] EnableNextLine = 32'h00000001;
  localparam logic [31:0] EnableRegion = 32'h00000004;
  localparam logic [31:0] EnableDelta = 32'h00000008;
  localparam logic [31:0] EnableGather = 32'h00000010;
  localparam logic [31:0] EnablePointer = 32'h00000020;
  localparam logic [31:0] EnableHistory = 32'h00000040;
  localparam logic [31:0] ShapeHalfword = 32'h01000000;
  localparam logic [31:0] ModeLearn = 32'h00000001;
  localparam logic [31:0] ModeFollow = 32'h00000002;

  // Indices of the event counters.
  localparam int unsigned CounterLoads = 0;
  localparam int unsigned CounterStores = 1;
  localparam int unsigned CounterMisses = 2;
  localparam int unsigned CounterUncached = 3;
  localparam int unsigned CounterWriteBacks = 4;
  localparam int unsigned CounterReadBytes = 5;
  localparam int unsigned CounterWriteBytes = 6;
  localparam int unsigned CounterCopyBytes = 7;
  localparam int unsigned CounterPrefetchesIssued = 8;
  localparam int unsigned CounterPrefetchesUseful = 9;
  localparam int unsigned CounterPrefetchesLate = 10;
  localparam int unsigned CounterPrefetchesDropped = 11;
  localparam int unsigned CounterMarkovTransitions = 12;
  localparam int unsigned CounterMarkovPredictions = 13;
  localparam int unsigned CounterRegionIssued = 14;
  localparam int unsigned CounterRegionUseful = 15;
  localparam int unsigned CounterDeltaIssued = 16;
  localparam int unsigned CounterDeltaUseful = 17;
  localparam int unsigned CounterGatherIssued = 18;
  localparam int unsigned CounterGatherUseful = 19;
  localparam int unsigned CounterPointerIssued = 20;
  localparam int unsigned CounterPointerUseful = 21;
  localparam int unsigned CounterHistoryIssued = 22;
  localparam int unsigned CounterHistoryUseful = 23;
  localparam int unsigned Counters = 24;

  /* verilator lint_on UNUSEDPARAM */
endpackage
