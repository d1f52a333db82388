# The demonstration, and the baseline that keeps its figures from getting worse.

.PHONY: run baseline

run: all ## Build, and compare a cache with each scheme on the RTL, on the seven workloads
	$(PROGRAM) compare --engine rtl $(FIRMWARE)/workloads/*.elf

baseline: all $(BUILD)/tests/sim/test_baseline ## Accept today's cycles as sim/baseline.txt
	$(Q)$(BUILD)/tests/sim/test_baseline --rewrite
