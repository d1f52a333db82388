// The files of Ibex that spm_soc_core needs. `make` copies them and this list to build/ibex, to be
// read with -F.
+incdir+vendor/lowrisc_ip/ip/prim/rtl
+incdir+vendor/lowrisc_ip/dv/sv/dv_utils
rtl/ibex_pkg.sv
rtl/ibex_alu.sv
rtl/ibex_compressed_decoder.sv
rtl/ibex_controller.sv
rtl/ibex_counter.sv
rtl/ibex_cs_registers.sv
rtl/ibex_csr.sv
rtl/ibex_decoder.sv
rtl/ibex_ex_block.sv
rtl/ibex_fetch_fifo.sv
rtl/ibex_id_stage.sv
rtl/ibex_if_stage.sv
rtl/ibex_load_store_unit.sv
rtl/ibex_multdiv_fast.sv
rtl/ibex_prefetch_buffer.sv
rtl/ibex_register_file_fpga.sv
rtl/ibex_wb_stage.sv
rtl/ibex_core.sv
