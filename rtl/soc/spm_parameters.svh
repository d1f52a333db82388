// The parameters of spm_subsystem and of spm_soc_devices, for the designs that declare them only to
// pass them on. Each stays a plain parameter, which a tool's command line can set.
`ifndef SPM_PARAMETERS_SVH
`define SPM_PARAMETERS_SVH

`define SPM_SUBSYSTEM_PARAMETERS \
    parameter int unsigned SizeBytes = 65536, \
    parameter int unsigned BlockBytes = 32, \
    parameter int unsigned Ways = 4, \
    parameter int unsigned Reads = 8, \
    parameter int unsigned Writes = 8, \
    parameter int unsigned CopyQueue = 4, \
    parameter int unsigned BeatBytes = 8, \
    parameter int unsigned MaxBurstBeats = 256, \
    parameter int unsigned MarkovRows = 0, \
    parameter logic [31:0] Predictors = '0, \
    parameter int unsigned DtlbEntries = 0, \
    parameter int unsigned SubPages = 16, \
    parameter int unsigned StampBits = 24, \
    parameter int unsigned CounterBits = 32, \
    parameter logic [31:0] DirectBase = 32'h4000_0000, \
    parameter logic [31:0] RegisterBase = 32'h4100_0000, \
    parameter logic [31:0] CacheableFirst = 32'h0000_0000, \
    parameter logic [31:0] CacheableLast = 32'hffff_ffff

`define SPM_SUBSYSTEM_ARGUMENTS \
    .SizeBytes(SizeBytes), \
    .BlockBytes(BlockBytes), \
    .Ways(Ways), \
    .Reads(Reads), \
    .Writes(Writes), \
    .CopyQueue(CopyQueue), \
    .BeatBytes(BeatBytes), \
    .MaxBurstBeats(MaxBurstBeats), \
    .MarkovRows(MarkovRows), \
    .Predictors(Predictors), \
    .DtlbEntries(DtlbEntries), \
    .SubPages(SubPages), \
    .StampBits(StampBits), \
    .CounterBits(CounterBits), \
    .DirectBase(DirectBase), \
    .RegisterBase(RegisterBase), \
    .CacheableFirst(CacheableFirst), \
    .CacheableLast(CacheableLast)

// `TimerDivider` is declared after these, since Verible cannot parse a list that ends in a macro.
`define SPM_DEVICE_MAP_PARAMETERS \
    parameter logic [31:0] MailboxBase = 32'h4100_1000, \
    parameter logic [31:0] UartBase = 32'h4100_2000, \
    parameter logic [31:0] ExitAddress = 32'h4100_3000, \
    parameter logic [31:0] MsipAddress = 32'h4101_0000, \
    parameter logic [31:0] MtimecmpAddress = 32'h4101_4000, \
    parameter logic [31:0] MtimeAddress = 32'h4101_bff8

`define SPM_DEVICES_ARGUMENTS \
    .MailboxBase(MailboxBase), \
    .UartBase(UartBase), \
    .ExitAddress(ExitAddress), \
    .MsipAddress(MsipAddress), \
    .MtimecmpAddress(MtimecmpAddress), \
    .MtimeAddress(MtimeAddress), \
    .TimerDivider(TimerDivider)

`endif
