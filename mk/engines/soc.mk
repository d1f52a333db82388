TOP := spm_soc_sim
# Without assertions: the `rtl` engine checks the subsystem, and Ibex is not ours to check.
VERILOG := --no-assert -DSYNTHESIS -GCounterBits=64 \
	rtl/soc/ibex.vlt harness/soc/spm_soc_sim.vlt -f rtl/spm_subsystem.f \
	-F build/ibex/ibex.f -f rtl/soc/spm_soc.f harness/soc/spm_soc_sim.sv
BRIDGE := harness/soc/soc_model.cpp

include mk/engines/common.mk

.PHONY: ibex

$(OUT)/Vtop.h: | ibex

# Engines that are built at the same time must not copy Ibex over each other. An installation has
# its copy already, and no Makefile.
ibex:
	$(if $(wildcard Makefile),flock build/engines/ibex.lock $(MAKE) -f Makefile build/ibex/ibex.f)
