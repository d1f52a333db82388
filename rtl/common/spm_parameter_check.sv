// Stops elaboration, with the reason, when spm_subsystem's parameters describe no possible hardware.
module spm_parameter_check
  import spm_pkg::*;
  import spm_regs_pkg::*;
#(
    parameter geometry_t   Geometry    = DefaultGeometry,
    parameter int unsigned CopyQueue   = 4,
    parameter int unsigned MarkovRows  = 0,
    parameter logic [31:0] Predictors = '0,
    parameter int unsigned DtlbEntries = 0,
    parameter int unsigned SubPages = 16,
    parameter int unsigned StampBits = 24,
    parameter int unsigned CounterBits = 32
) ();

  function automatic bit power_of_two(int unsigned value, int unsigned least, int unsigned most);
    return value >= least && value <= most && (value & (value - 1)) == 0;
  endfunction

  if (!power_of_two(Geometry.size_bytes, 1024, 2 ** 24)) begin : gen_bad_size
    $fatal(1, "SizeBytes must be a power of two from 1 KiB to 16 MiB");
  end
  if (!power_of_two(Geometry.ways, 1, 16)) begin : gen_bad_ways
    $fatal(1, "Ways must be 1, 2, 4, 8 or 16");
  end
  if (!power_of_two(Geometry.block_bytes, 16, 4096)) begin : gen_bad_block
    $fatal(1, "BlockBytes must be a power of two from 16 to 4096");
  end
  if (!power_of_two(Geometry.beat_bytes, 4, 32)) begin : gen_bad_beat
    $fatal(1, "BeatBytes must be 4, 8, 16 or 32");
  end
  if (!power_of_two(
          Geometry.burst_bytes, Geometry.beat_bytes, 256 * Geometry.beat_bytes
      )) begin : gen_bad_burst
    $fatal(1, "MaxBurstBeats must be a power of two up to 256");
  end
  if (Geometry.way_bytes < 2 * Geometry.block_bytes) begin : gen_small_way
    $fatal(1, "A way must hold two blocks: raise SizeBytes, or lower Ways or BlockBytes");
  end
  if (Geometry.block_bytes < 2 * Geometry.beat_bytes) begin : gen_small_block
    $fatal(1, "A block must hold two beats: raise BlockBytes or lower BeatBytes");
  end
  if (!power_of_two(Geometry.reads, 2, 32)) begin : gen_bad_reads
    $fatal(1, "Reads must be a power of two from 2 to 32");
  end
  if (!power_of_two(Geometry.writes, 2, 32)) begin : gen_bad_writes
    $fatal(1, "Writes must be a power of two from 2 to 32");
  end
  if (CopyQueue != 0 && !power_of_two(CopyQueue, 2, 16)) begin : gen_bad_copy_queue
    $fatal(1, "CopyQueue must be 0, 2, 4, 8 or 16");
  end
  if (MarkovRows != 0 && !power_of_two(MarkovRows, 16, 65536)) begin : gen_bad_markov_rows
    $fatal(1, "MarkovRows must be 0, or a power of two from 16 to 65536");
  end
  if ((Predictors & ~(FeatureRegion | FeatureDelta | FeatureGather | FeaturePointer |
                      FeatureHistory))
      != 0) begin : gen_bad_predictors
    $fatal(1, "Predictors must be made of the predictors' FEATURE bits, which are 0x7c");
  end
  if (DtlbEntries != 0 && !power_of_two(DtlbEntries, 2, 32)) begin : gen_bad_dtlb_entries
    $fatal(1, "DtlbEntries must be 0 or a power of two from 2 to 32");
  end
  if (!power_of_two(SubPages, 1, 128)) begin : gen_bad_sub_pages
    $fatal(1, "SubPages must be a power of two from 1 to 128");
  end
  if (StampBits < 4 || StampBits > 24) begin : gen_bad_stamp_bits
    $fatal(1, "StampBits must be from 4 to 24");
  end
  if (CounterBits < 16 || CounterBits > 64) begin : gen_bad_counter_bits
    $fatal(1, "CounterBits must be from 16 to 64");
  end
  if (unit_offset(Geometry.direct_base, Geometry.size_bytes) != 0) begin : gen_bad_direct_base
    $fatal(1, "DirectBase must be a multiple of SizeBytes");
  end
  if (unit_offset(Geometry.register_base, RegisterWindowBytes) != 0) begin : gen_bad_register_base
    $fatal(1, "RegisterBase must be a multiple of 4 KiB");
  end
  if (same_unit(
          Geometry.direct_base, Geometry.register_base, Geometry.size_bytes
      ) || same_unit(
          Geometry.direct_base, Geometry.register_base, RegisterWindowBytes
      )) begin : gen_windows_overlap
    $fatal(1, "The windows at DirectBase and RegisterBase overlap");
  end
  if (unit_offset(
          Geometry.cacheable_first, 4096
      ) != 0 || unit_offset(
          Geometry.cacheable_last, 4096
      ) != 4095 || !between(
          Geometry.cacheable_last, Geometry.cacheable_first, '1
      )) begin : gen_bad_cacheable
    $fatal(1, "CacheableFirst to CacheableLast must be whole 4 KiB pages");
  end

endmodule
