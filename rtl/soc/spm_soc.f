rtl/soc/spm_soc_pkg.sv
rtl/soc/spm_soc_core.sv
rtl/soc/spm_soc_timer.sv
rtl/soc/spm_soc_uart.sv
rtl/soc/spm_soc_devices.sv
rtl/soc/spm_soc.sv
