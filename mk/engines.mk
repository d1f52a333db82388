# The Verilated engines. The library builds each on first use, by mk/engines; these rules do that
# ahead of time for the presets, and discard them all when a source changes.

ENGINES := $(BUILD)/engines
ENGINES_STAMP := $(ENGINES)/sources

# The hardware of a1 is also that of a2 to a4.
ENGINE_PRESETS := cache a1 default
ENGINE_SOURCES += $(call find,rtl,%.sv %.svh %.f %.def %.h) $(call find,harness/verilated mk/engines,%) \
	$(wildcard harness/memory/*.h harness/engine/*.h model/access.h model/lookaside.h) \
	$(wildcard harness/config/boot.h harness/config/keys.def harness/include/spmkit_bus.h) \
	model/stamp_format.h

$(ENGINES_STAMP): $(ENGINE_SOURCES)
	@rm -rf $(@D) && mkdir -p $(@D) && cat $^ | sha256sum >$@

$(BUILD)/prepare-engine: $(call objects,mk/engines/prepare.c) $(INTERNAL_LIBRARY)
	$(link)

$(ENGINES)/preset-%: sim/presets/%.ini $(ENGINES_STAMP) | $(BUILD)/prepare-engine
	$(call say,VERILATE,$*)
	$(Q)$(BUILD)/prepare-engine $* && touch $@

ALL += $(ENGINE_PRESETS:%=$(ENGINES)/preset-%)
LINT_HOST_SOURCES += mk/engines/prepare.c
