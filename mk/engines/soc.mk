TOP := spm_soc_sim
VERILOG := -DSYNTHESIS rtl/soc/ibex.vlt harness/soc/spm_soc_sim.vlt -f rtl/spm_subsystem.f \
	-F build/ibex/ibex.f -f rtl/soc/spm_soc.f harness/soc/spm_soc_sim.sv
BRIDGE := harness/soc/soc_model.cpp

include mk/engines/common.mk

$(OUT)/Vtop.h: | build/ibex/ibex.f

build/ibex/ibex.f:
	$(MAKE) -f Makefile $@
