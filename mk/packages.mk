# Installs missing system packages before anything is built. Make remakes an included file first
# and then starts again, so the other files may ask those tools questions while they are read.

goals = $(filter $1,$(MAKECMDGOALS))

NEEDED_PACKAGES := $(sort $(PACKAGES) $(if $(call goals,test sanitize),$(TEST_PACKAGES)) \
	$(if $(call goals,lint format),$(LINT_PACKAGES)))
PACKAGES_CHECKED := $(BUILD)/packages/$(firstword $(shell echo $(NEEDED_PACKAGES) | cksum)).mk

$(PACKAGES_CHECKED):
	@mk/packages.sh $(NEEDED_PACKAGES)
	@mkdir -p $(@D) && touch $@

ifeq ($(call goals,clean help),)
include $(PACKAGES_CHECKED)
endif
