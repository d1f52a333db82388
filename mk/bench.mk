# The speed of the engines beside their peers. docs/performance.md has the method.

.PHONY: bench

BENCH := $(BUILD)/bench
BENCH_SOURCES := sim/bench/bench.c sim/bench/measure.c
BENCH_WORKLOADS ?= $(WORKLOADS)
BENCH_ELFS := $(BENCH)/nothing.elf \
	$(foreach size,small full,$(BENCH_WORKLOADS:%=$(BENCH)/%-$(size).elf))

TEST_NEEDS += $(BENCH)/filter-small.elf
LINT_HOST_SOURCES += $(BENCH_SOURCES)
LINT_FIRMWARE_SOURCES += sim/bench/portable.c

BENCH_LINKED := sim/bench/portable.c $(WORKLOAD_OBJECTS) $(WORKLOAD_HEADERS) $(FIRMWARE_RUNTIME)

define link_portable
$(call say,RVCC,$@)
$(Q)$(PROGRAM) cc -DPICOLIBC_INTEGER_PRINTF_SCANF $1 -Wl,--wrap=main $(filter %.c %.c.o,$^) -o $@
endef

$(BENCH)/nothing.elf: $(BENCH_LINKED) | $(PROGRAM)
	$(call link_portable)

$(BENCH)/%-small.elf: firmware/workloads/%.c $(BENCH_LINKED) | $(PROGRAM)
	$(call link_portable,-DWORKLOAD_SIZE='"small"')

$(BENCH)/%-full.elf: firmware/workloads/%.c $(BENCH_LINKED) | $(PROGRAM)
	$(call link_portable,-DWORKLOAD_SIZE='"full"')

$(BENCH)/bench: $(call objects,$(BENCH_SOURCES))
	$(link)

bench: all $(BENCH)/bench $(BENCH_ELFS) ## Time the engines beside Spike, QEMU and PicoRV32
	$(Q)$(BENCH)/bench $(BENCH_WORKLOADS)
