# The files that follow from spm_regs.def and keys.def. They are committed, so that the RTL and the
# docs need no build, and lint fails when one is stale.

.PHONY: generate lint-generated

GENERATED := rtl/regs/spm_regs_pkg.sv docs/registers.md docs/configuration.md spmkit.core
GENERATOR := $(BUILD)/generated/generate

LINT_HOST_SOURCES += mk/generate/generate.c
LINT_TARGETS += lint-generated

$(GENERATOR): $(call objects,mk/generate/generate.c harness/config/keys.c harness/config/value.c \
		harness/error.c)
	$(link)

$(BUILD)/generated/%.sv: $(GENERATOR)
	@mkdir -p $(@D) && $(GENERATOR) package >$@

$(BUILD)/generated/%.md: %.md $(GENERATOR)
	@mkdir -p $(@D) && $(GENERATOR) page <$< >$@

$(BUILD)/generated/spmkit.core: spmkit.core rtl/spm_subsystem.f
	@mkdir -p $(@D) && { sed '/# From rtl/q' $<; sed -n 's/^rtl/      - rtl/p' $(word 2,$^); \
		sed -n '/# The wrapper/,$$p' $<; } >$@

stale_files = for file in $(GENERATED); do cmp -s $(BUILD)/generated/$$file $$file || $1; done

generate: $(GENERATED:%=$(BUILD)/generated/%) ## Rewrite the register package and the docs' tables
	$(Q)$(call stale_files,cp $(BUILD)/generated/$$file $$file)

lint-generated: $(GENERATED:%=$(BUILD)/generated/%)
	$(Q)$(call stale_files,{ echo "$$file is stale: run make generate"; exit 1; })
