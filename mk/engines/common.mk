# Builds one Verilated engine. build.sh sets NAME, TRACE and PARAMETERS; the file that includes this
# one sets TOP, VERILOG (Verilator's arguments for the sources) and BRIDGE (its C++ file). It sets
# MOSTLY_IDLE to hint that the design's conditions, but for its reset, are seldom true.

OUT := build/engines/$(NAME)
VERSION := $(word 2,$(shell verilator --version))
RUNTIME := build/engines/runtime-$(VERSION)$(TRACE).a
VERILATOR_INCLUDE := $(shell verilator --getenv VERILATOR_ROOT)/include

TRACE_FLAGS_vcd := --trace --trace-structs
TRACE_FLAGS_fst := --trace-fst --trace-structs
TRACE_SOURCES_vcd := verilated_vcd_c.cpp
TRACE_SOURCES_fst := verilated_fst_c.cpp
TRACE_LIBS_fst := -Wl,--wrap=fclose -lz $(if $(wildcard $(VERILATOR_INCLUDE)/fstcpp),-llz4)

# Everything but the entry point is hidden, so engines share nothing and calls are direct.
ENGINE_FLAGS := -std=gnu++17 -fPIC -fvisibility=hidden -fno-stack-protector -fcf-protection=none \
	-pthread -I. -Iharness/include -isystem $(VERILATOR_INCLUDE) -isystem $(VERILATOR_INCLUDE)/vltstd \
	-include harness/verilated/messages.h -DVM_TRACE=$(if $(TRACE),1,0) \
	-DVM_TRACE_FST=$(if $(filter fst,$(TRACE)),1,0) -DVM_TRACE_VCD=$(if $(filter vcd,$(TRACE)),1,0)

RUNTIME_SOURCES := $(addprefix harness/verilated/,backdoor.cpp messages.cpp predictors.cpp) \
	$(addprefix $(VERILATOR_INCLUDE)/,verilated.cpp verilated_dpi.cpp verilated_threads.cpp \
	$(TRACE_SOURCES_$(TRACE)))

# Under 5.006 and without a waveform, no cycle enters the library: see clock.h.
RUNTIME_LEVEL := $(if $(filter 5.006,$(VERSION)$(TRACE)),-O0,-O1)

HINT_BRANCHES := sed -i -E '/[>.]rst_ni\) \{$$|Triggered|LIKELY/!s/\bif \(/IF_SELDOM(/'

.DELETE_ON_ERROR:

$(OUT).so: $(OUT)/fast.o $(OUT)/slow.o $(RUNTIME)
	$(CXX) -shared -pthread -Wl,-Bsymbolic $^ $(TRACE_LIBS_$(TRACE)) $(LIBS) -o $(OUT)/engine.so
	mv $(OUT)/engine.so $@

# A look-up table is consulted in every cycle, where the logic that it replaces is mostly skipped.
$(OUT)/Vtop.h:
	mkdir -p $(OUT)
	verilator --cc -O3 --x-assign fast --x-initial fast --assert -Wno-fatal --prefix Vtop \
		--Mdir $(OUT) --output-split 0 --inline-mult 0 --top-module $(TOP) $(TRACE_FLAGS_$(TRACE)) \
		-fno-table $(PARAMETERS) harness/verilated/backdoor.vlt $(VERILOG) \
		harness/verilated/spm_backdoor.sv $(if $(TRACE),harness/verilated/spm_trace.sv)
	$(if $(MOSTLY_IDLE),$(HINT_BRANCHES) $(OUT)/Vtop___024root_*0.cpp)

# One translation unit holds all that runs in a cycle, so that the compiler can inline across it.
$(OUT)/fast.o: $(OUT)/Vtop.h
	ls $(OUT)/*.cpp $(BRIDGE) | grep -v -e __Slow -e __Syms -e __Trace | sed 's/.*/#include "&"/' | \
		$(CXX) $(ENGINE_FLAGS) -I$(OUT) -include harness/verilated/generated.h \
		-O2 -x c++ -c - -o $@

$(OUT)/slow.o: $(OUT)/Vtop.h
	ls $(OUT)/*.cpp | grep -e __Slow -e __Syms -e __Trace | sed 's/.*/#include "&"/' | \
		$(CXX) $(ENGINE_FLAGS) -I$(OUT) -O0 -x c++ -c - -o $@

# Engines that are built at the same time wait for the first to finish their common library.
$(RUNTIME):
	flock $@.lock sh -c 'test -e $@ || { printf "#include \"%s\"\n" $(RUNTIME_SOURCES) | \
		$(CXX) $(ENGINE_FLAGS) $(RUNTIME_LEVEL) -x c++ -c - -o $@.o && $(AR) rcs $@.new $@.o && mv $@.new $@; }'
