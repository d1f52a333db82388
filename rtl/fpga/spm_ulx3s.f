rtl/fpga/spm_link_pkg.sv
rtl/fpga/spm_serial_receiver.sv
rtl/fpga/spm_serial_transmitter.sv
rtl/fpga/spm_link_loader.sv
rtl/fpga/spm_link_reporter.sv
rtl/fpga/spm_board_memory.sv
rtl/fpga/spm_ulx3s.sv
