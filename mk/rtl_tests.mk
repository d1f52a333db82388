# The Verilated devices of the bench in tests/rtl, and its long run. See docs/verification.md.

.PHONY: soak

DEVICES := $(BUILD)/tests/rtl/devices
GEOMETRIES := $(basename $(notdir $(wildcard tests/rtl/geometries/*.f)))
TEST_DEVICES := $(patsubst %,$(DEVICES)/%.so,tiny short_bursts standard puppet)

DEVICE_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
DEVICE_CXX = $(CXX) -std=gnu++17 -fPIC -fvisibility=hidden -pthread -I. -isystem $(DEVICE_INCLUDE) \
	-isystem $(DEVICE_INCLUDE)/vltstd -include harness/verilated/messages.h -x c++
DEVICE_VERILOG = $(shell sed 's,.*/spm_ram.sv,tests/rtl/stand_ins/spm_ram.sv,' rtl/spm_subsystem.f)
DEVICE_SOURCES := $(call find,rtl tests/rtl/stand_ins,%.sv %.f) tests/rtl/bench/bridge.cpp \
	tests/rtl/bench/device.h mk/rtl_tests.mk

$(DEVICES)/runtime.o: harness/verilated/messages.cpp harness/verilated/messages.h
	$(call say,CXX,$@)
	$(Q)printf '#include "%s"\n' $< verilated.cpp verilated_dpi.cpp verilated_threads.cpp | \
		$(DEVICE_CXX) -Og -c - -o $@

# $1 holds Verilator's arguments, and $2 the compiler's. variables.def lists the design's state from
# the generated class, without Verilator's temporaries and the checkers' own.
define build_device
$(call say,VERILATE,$@)
$(Q)rm -rf $(basename $@)
$(Q)verilator --cc --assert --x-assign unique --x-initial unique --flatten --output-split 0 \
	-Wno-fatal -Wno-lint --prefix Vtop --Mdir $(basename $@) --top-module spm_subsystem $1 \
	-f rtl/spm_props.f
$(Q)sed -nE -e '/props__DOT__|__Vlvbound|unnamedblk/d' \
	-e 's/^ *([CSIQ]Data|Vl).* (spm_subsystem__DOT__\w+);$$/VARIABLE(\2)/p' \
	-e 's/^ *VL_OUT\w*\((\w+),.*/VARIABLE(\1)/p' \
	$(basename $@)/Vtop___024root.h >$(basename $@)/variables.def
$(Q)ls $(basename $@)/*.cpp | grep -v -e __Slow -e __Syms | sed 's/.*/#include "&"/' | \
	$(DEVICE_CXX) -Og -c - -o $(basename $@)/fast.o
$(Q)ls tests/rtl/bench/bridge.cpp $(basename $@)/*__Slow.cpp $(basename $@)/*__Syms*.cpp | \
	sort -u | sed 's/.*/#include "&"/' | \
	$(DEVICE_CXX) $2 -I$(basename $@) -c - -o $(basename $@)/slow.o
$(Q)$(CXX) -shared -pthread -Wl,-Bsymbolic $(basename $@)/*.o $(DEVICES)/runtime.o -o $@
endef

$(DEVICES)/puppet.so: $(DEVICE_SOURCES) $(DEVICES)/runtime.o
	$(call build_device,rtl/common/spm_pkg.sv tests/rtl/stand_ins/spm_subsystem.sv,-DPUPPET)

$(DEVICES)/%.so: tests/rtl/geometries/%.f $(DEVICE_SOURCES) $(DEVICES)/runtime.o
	$(call build_device,-f $< $(DEVICE_VERILOG))

BENCH_LOGS := $(patsubst %.c,%.log,$(wildcard tests/rtl/test_*.c))
$(BENCH_LOGS:%=$(BUILD)/%) $(BENCH_LOGS:%=$(BUILD)/upstream/%): | $(TEST_DEVICES)

SOAK_SEEDS ?= 500
SOAK_FIRST_SEED ?= 1000
SOAKS := $(GEOMETRIES:%=soak-%)

.PHONY: $(SOAKS)

soak: $(SOAKS) ## Run long random traffic on the RTL, in many geometries

$(SOAKS): soak-%: $(BUILD)/tests/rtl/test_traffic $(DEVICES)/%.so
	@GEOMETRY=$* SEEDS=$(SOAK_SEEDS) FIRST_SEED=$(SOAK_FIRST_SEED) \
		tests/support/runner.sh run $(BUILD)/tests/rtl/$@.log $<
	@tests/support/runner.sh total $(BUILD)/tests/rtl/$@.log
