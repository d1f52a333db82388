# The runtime and libraries, once for each architecture that `spmkit cc` links, and the workloads.

.PHONY: firmware

FIRMWARE := $(BUILD)/firmware
FIRMWARE_ARCHITECTURES := rv32imc rv32im rv32i
FIRMWARE_LINT_FLAGS = -I. -Ifirmware/include -Ifirmware/include/libc

CROSS := riscv64-unknown-elf-
CROSS_CFLAGS = --specs=picolibc.specs -misa-spec=2.2 -mabi=ilp32 -std=gnu11 -O2 -g $(WARNINGS) \
	-ffunction-sections -fdata-sections -Ifirmware/include -Ifirmware/include/libc

RUNTIME_SOURCES := $(filter-out %/malloc.c,$(wildcard firmware/runtime/*.c firmware/runtime/*.S))
FIRMWARE_LIBRARY_SOURCES := $(call find,firmware/lib,%.c %.S)

# The runtime is one object, not an archive, so that its functions win over picolibc's. Its
# allocator is another, so that the linker's --wrap reaches the runtime's own calls of it. A user's
# linker script gets start-up code of its own.
define firmware_rules
$(FIRMWARE)/$1/%.o: firmware/% firmware/firmware.mk
	$$(call say,RVCC,$$< ($1))
	$$(Q)$(CROSS)gcc -march=$1 $$(CROSS_CFLAGS) -MMD -MP -c $$< -o $$@

$(FIRMWARE)/$1/script/%.o: firmware/% firmware/firmware.mk
	$$(call say,RVCC,$$< ($1 for a script))
	$$(Q)$(CROSS)gcc -march=$1 $$(CROSS_CFLAGS) -DSPM_OWN_SCRIPT -MMD -MP -c $$< -o $$@

# gcc would turn this code into calls of the very functions that it defines.
$(FIRMWARE)/$1/runtime/memory.c.o: CROSS_CFLAGS += -fno-tree-loop-distribute-patterns
$(FIRMWARE)/$1/runtime/malloc.c.o: CROSS_CFLAGS += -fno-builtin-malloc -fno-strict-aliasing

$(FIRMWARE)/$1/spm_runtime.o: $(RUNTIME_SOURCES:firmware/%=$(FIRMWARE)/$1/%.o)
$(FIRMWARE)/$1/spm_script_runtime.o: $(patsubst firmware/%,$(FIRMWARE)/$1/%.o,\
	$(subst runtime/start.,script/runtime/start.,$(RUNTIME_SOURCES)))
$(FIRMWARE)/$1/spm_runtime.o $(FIRMWARE)/$1/spm_script_runtime.o:
	$$(call say,RVLINK,$$@)
	$$(Q)$(CROSS)ld -m elf32lriscv -r $$^ -o $$@

$(FIRMWARE)/$1/spm_malloc.o: $(FIRMWARE)/$1/runtime/malloc.c.o
	$$(Q)cp $$< $$@

$(FIRMWARE)/$1/libspm.a: $(FIRMWARE_LIBRARY_SOURCES:firmware/%=$(FIRMWARE)/$1/%.o)
	$$(call say,AR,$$@)
	$$(Q)rm -f $$@ && $(CROSS)ar rcs $$@ $$^
endef
$(foreach architecture,$(FIRMWARE_ARCHITECTURES),$(eval $(call firmware_rules,$(architecture))))

runtime_for = $(foreach architecture,$1,$(addprefix $(FIRMWARE)/$(architecture)/, \
	spm_runtime.o spm_script_runtime.o spm_malloc.o libspm.a))

# What a rule that runs `spmkit cc` depends on. The program itself is an order-only prerequisite.
FIRMWARE_RUNTIME := $(call runtime_for,rv32imc) firmware/runtime/spmkit.ld \
	firmware/runtime/spmkit.specs $(call find,firmware/include,%.h) rtl/regs/spm_regs.def

WORKLOADS := $(basename $(notdir $(wildcard firmware/workloads/*.c)))
WORKLOAD_ELFS := $(WORKLOADS:%=$(FIRMWARE)/workloads/%.elf)
WORKLOAD_SUPPORT := $(wildcard firmware/workloads/support/*.c)
WORKLOAD_HEADERS := $(wildcard firmware/workloads/support/*.h)
WORKLOAD_OBJECTS := $(WORKLOAD_SUPPORT:firmware/%=$(FIRMWARE)/rv32imc/%.o)

$(WORKLOAD_ELFS): $(FIRMWARE)/workloads/%.elf: firmware/workloads/%.c $(WORKLOAD_OBJECTS) \
		$(WORKLOAD_HEADERS) $(FIRMWARE_RUNTIME) | $(PROGRAM)
	$(call say,RVCC,$<)
	$(Q)$(PROGRAM) cc $(WARNINGS) -DPICOLIBC_INTEGER_PRINTF_SCANF $< $(WORKLOAD_OBJECTS) -o $@

# The firmware libraries, used by hand.
EXAMPLE_ELFS := $(patsubst firmware/%.c,$(FIRMWARE)/%.elf,$(wildcard firmware/examples/*.c))
$(EXAMPLE_ELFS): $(FIRMWARE)/%.elf: firmware/%.c $(FIRMWARE_RUNTIME) | $(PROGRAM)
	$(call say,RVCC,$<)
	$(Q)$(PROGRAM) cc $(WARNINGS) $< -o $@

# The workloads for the host, whose results the tests compare with.
NATIVE_WORKLOADS := $(WORKLOADS:%=$(FIRMWARE)/native/%)
$(NATIVE_WORKLOADS): $(FIRMWARE)/native/%: firmware/workloads/%.c $(WORKLOAD_SUPPORT) \
		$(WORKLOAD_HEADERS) $(call find,firmware/include,%.h)
	$(call say,CC,$<)
	$(Q)$(CC) -O1 -g -fsanitize=undefined -fno-sanitize-recover -Ifirmware/include \
		$(filter %.c,$^) -o $@

firmware: $(call runtime_for,$(FIRMWARE_ARCHITECTURES)) $(WORKLOAD_ELFS) ## Build the runtime, its libraries and the workloads

ALL += $(call runtime_for,$(FIRMWARE_ARCHITECTURES)) $(WORKLOAD_ELFS) $(EXAMPLE_ELFS)
TEST_NEEDS += $(NATIVE_WORKLOADS)

-include $(call find,$(FIRMWARE),%.d)
