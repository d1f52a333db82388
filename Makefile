# `make help` lists the targets. docs/development.md explains the variables through which the
# files of mk/ and firmware/firmware.mk add to them.

BUILD := build

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean help

# Recipes print one short line each; V=1 prints the commands instead.
Q := $(if $(V),,@)
say = $(if $(V),@,@printf '  %-8s %s\n' '$1' '$2';) mkdir -p $(@D)

# The files below the folders $1 whose names match the pattern $2.
find = $(sort $(foreach entry,$(wildcard $(addsuffix /*,$1)), \
	$(filter $2,$(entry)) $(call find,$(entry),$2)))

# These two define what the parts use. The last four use what the parts have added.
FIRST := mk/python.mk mk/host.mk
LAST := mk/test.mk mk/sanitize.mk mk/lint.mk mk/packages.mk
include $(FIRST)
include $(wildcard firmware/firmware.mk) $(filter-out $(FIRST) $(LAST),$(sort $(wildcard mk/*.mk)))
include $(LAST)

all: $(ALL) ## Build the program, the library, the engines and the firmware

clean: ## Remove everything that was built
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter Makefile %.mk,$(MAKEFILE_LIST)) | sort | \
		awk -F'|' '{ printf "  make %-14s %s\n", $$1, $$2 }'
