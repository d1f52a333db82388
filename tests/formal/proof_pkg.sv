// What the proofs of single blocks share.
package proof_pkg;
  import spm_pkg::*;

  function automatic geometry_t small_geometry(int unsigned span_bytes, int unsigned burst_beats);
    geometry_t geometry = DefaultGeometry;
    geometry.size_bytes = 1024;
    geometry.block_bytes = 16;
    geometry.way_bytes = 256;
    geometry.span_bytes = span_bytes;
    geometry.burst_bytes = burst_beats * geometry.beat_bytes;
    geometry.reads = 2;
    geometry.writes = 2;
    return geometry;
  endfunction

endpackage
