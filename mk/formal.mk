# The proofs in tests/formal. See docs/formal.md.

PROOFS := $(shell sed -n 's/^\[\([a-z_]*\)\]$$/\1/p' tests/formal/proofs.ini)
PROOF_RESULTS := $(PROOFS:%=$(BUILD)/formal/%/result)

.PHONY: formal $(PROOFS:%=formal-%)

ABC ?= berkeley-abc
ifneq ($(filter formal formal-%,$(MAKECMDGOALS)),)
PACKAGES += berkeley-abc:$(ABC) python3:python3
endif

# synth.mk, which chooses the Yosys, is read after this file.
.SECONDEXPANSION:
$(PROOF_RESULTS): $(BUILD)/formal/%/result: $(call find,rtl,%.sv %.f) \
		$(wildcard tests/formal/*.*) $$(YOSYS_READY)
	$(call say,PROVE,$*)
	$(Q)python3 tests/formal/prove.py $(YOSYS) $(ABC) $(@D) $* >$@

formal: $(PROOF_RESULTS) ## Prove the bus rules, the queues, burst splitting and the memo unit
	@cat $^

$(PROOFS:%=formal-%): formal-%: $(BUILD)/formal/%/result
	@cat $^
