# The Verilated devices of the bench in tests/rtl, its soak and its coverage: docs/verification.md.

.PHONY: soak coverage

DEVICES := $(BUILD)/tests/rtl/devices
GEOMETRIES := $(basename $(notdir $(wildcard tests/rtl/geometries/*.f)))
TEST_GEOMETRIES := tiny short_bursts standard
TEST_DEVICES := $(patsubst %,$(DEVICES)/%.so,$(TEST_GEOMETRIES) puppet)

# The programs that run scenarios on the subsystem, the quickest first.
BENCH_PROGRAMS := $(addprefix $(BUILD)/tests/rtl/test_,bus_errors registers history memo copies traffic)

DEVICE_LEVEL := -Og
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

# $1 holds Verilator's arguments, $2 the bridge's flags, and $3 more sources. variables.def lists the
# design's state from the generated class, without Verilator's temporaries and the checkers' own.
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
	$(DEVICE_CXX) $(DEVICE_LEVEL) -c - -o $(basename $@)/fast.o
$(Q)ls tests/rtl/bench/bridge.cpp $3 $(basename $@)/*__Slow.cpp $(basename $@)/*__Syms*.cpp | \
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

# The soak's devices are optimized, and compare the whole state in only some quiet cycles.
FAST_DEVICES := $(BUILD)/tests/rtl/fast

$(FAST_DEVICES)/%.so: DEVICE_LEVEL := -O2 -fno-stack-protector -fcf-protection=none
$(FAST_DEVICES)/%.so: tests/rtl/geometries/%.f $(DEVICE_SOURCES) $(DEVICES)/runtime.o
	$(call build_device,-O3 -fno-table -f $< $(DEVICE_VERILOG),-O1 -DQUIET_PERIOD=64)

SOAK_CYCLES ?= 1000000000
SOAK_FIRST_SEED ?= 1000
SOAKS := $(GEOMETRIES:%=soak-%)

.PHONY: $(SOAKS)

soak: $(SOAKS) ## Run a billion busy cycles of random traffic on the RTL, in many geometries

$(SOAKS): soak-%: $(BUILD)/tests/rtl/test_traffic $(FAST_DEVICES)/%.so
	@DEVICES=$(FAST_DEVICES) GEOMETRY=$* FIRST_SEED=$(SOAK_FIRST_SEED) \
		BUSY_CYCLES=$$(($(SOAK_CYCLES) / $(words $(GEOMETRIES)))) \
		tests/support/runner.sh run $(BUILD)/tests/rtl/$@.log $<
	@tests/support/runner.sh total $(BUILD)/tests/rtl/$@.log

# Verilator 5.006 would split a counter from the temporaries that its branch tests.
COVERED_DEVICES := $(BUILD)/tests/rtl/covered

$(COVERED_DEVICES)/%.so: tests/rtl/geometries/%.f $(DEVICE_SOURCES) $(DEVICES)/runtime.o
	$(call build_device,--coverage-line -fno-split -fno-reorder -f $< $(DEVICE_VERILOG), \
		-DCOVERED,$(DEVICE_INCLUDE)/verilated_cov.cpp)

coverage: $(TEST_GEOMETRIES:%=$(COVERED_DEVICES)/%.so)
coverage: $(BENCH_PROGRAMS) ## Count the RTL's lines and branches that the bench reaches
	@DEVICES=$(COVERED_DEVICES) tests/rtl/coverage.sh $(BUILD)/tests/rtl/coverage $(BENCH_PROGRAMS)
