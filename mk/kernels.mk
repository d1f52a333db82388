# The kernels that show each predictor at its best or worst.

KERNEL_SOURCES := $(wildcard sim/kernels/*.c)
KERNEL_ELFS := $(KERNEL_SOURCES:sim/kernels/%.c=$(BUILD)/kernels/%.elf)

$(KERNEL_ELFS): $(BUILD)/kernels/%.elf: sim/kernels/%.c sim/kernels/kernel.h $(FIRMWARE_RUNTIME) | $(PROGRAM)
	$(call say,RVCC,$<)
	$(Q)$(PROGRAM) cc $(WARNINGS) -I. $< -o $@

ALL += $(KERNEL_ELFS)
LINT_FIRMWARE_SOURCES += $(KERNEL_SOURCES)
