# The papers' figures. docs/experiments.md has the method and the variables.

.PHONY: experiments

EXPERIMENTS := $(BUILD)/experiments
EXPERIMENT_SOURCES := $(wildcard sim/experiments/*.c)
EXPERIMENTER := $(BUILD)/run-experiments
PROGRAMS ?= sim/experiments/programs.ini

LINT_HOST_SOURCES += $(EXPERIMENT_SOURCES)
TEST_NEEDS += $(EXPERIMENTER) $(EXPERIMENTS)/flows.elf

$(EXPERIMENTER): $(call objects,$(EXPERIMENT_SOURCES) \
		$(filter-out sw/cli/main.c,$(PROGRAM_SOURCES))) $(LIBRARY)
	$(link)

$(EXPERIMENTS)/flows.elf: firmware/workloads/heap/flows.c $(FIRMWARE_RUNTIME) | $(PROGRAM)
	$(call say,RVCC,$<)
	$(Q)$(PROGRAM) cc $< -o $@

experiments: $(PROGRAM) firmware $(EXPERIMENTER) $(EXPERIMENTS)/flows.elf ## Make the papers' figures again
	$(Q)rm -rf $(EXPERIMENTS)/builds $(EXPERIMENTS)/*.csv $(EXPERIMENTS)/log.txt
	$(Q)mkdir $(EXPERIMENTS)/builds
	$(Q)$(EXPERIMENTER) $(PROGRAM) $(EXPERIMENTS) '$(PROGRAMS)' $(ELFS)
