# Co-simulation: gzipped traces, the examples, and the tests against gdb and SystemC.

.PHONY: examples

HOST_LIBS += -lz
SYSTEMC_PACKAGES := libsystemc-dev:tlm_core/tlm_2/tlm_version.h
TEST_PACKAGES += gdb-multiarch:gdb-multiarch $(SYSTEMC_PACKAGES)
LINT_PACKAGES += $(SYSTEMC_PACKAGES)
PACKAGES += $(if $(filter examples,$(MAKECMDGOALS)),$(SYSTEMC_PACKAGES))

EXAMPLES := $(BUILD)/examples/bench $(BUILD)/examples/platform
SYSTEMC_SOURCES := sim/examples/platform.cpp tests/harness/systemc/sockets.cpp
SYSTEMC_FLAGS := -std=gnu++17 -I. -Iharness/include -Wall -Wextra
TEST_NEEDS += $(EXAMPLES) $(BUILD)/tests/harness/systemc/sockets

examples: all $(EXAMPLES) ## Build the C test bench and the SystemC platform of sim/examples

$(BUILD)/examples/bench: $(call objects,sim/examples/bench.c) $(LIBRARY)
	$(link)

$(BUILD)/obj/%.o: %.cpp
	$(call say,CXX,$<)
	$(Q)$(CXX) $(SYSTEMC_FLAGS) $(CPPFLAGS) -O1 $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/examples/platform: $(BUILD)/obj/sim/examples/platform.o $(LIBRARY)
$(BUILD)/tests/harness/systemc/sockets: $(BUILD)/obj/tests/harness/systemc/sockets.o $(LIBRARY)
$(BUILD)/examples/platform $(BUILD)/tests/harness/systemc/sockets:
	$(call say,LINK,$@)
	$(Q)$(CXX) $(LDFLAGS) $^ -lsystemc $(HOST_LIBS) -o $@

$(BUILD)/lint/%.systemc: % $(wildcard harness/include/*)
	$(call say,LINT,$<)
	$(Q)$(CXX) $(SYSTEMC_FLAGS) -Werror -fsyntax-only $< && touch $@

LINT_HOST_SOURCES += sim/examples/bench.c
LINT_FIRMWARE_SOURCES += sim/examples/late.c sim/examples/visits.c
LINT_TARGETS += $(SYSTEMC_SOURCES:%=$(BUILD)/lint/%.systemc)
