# The table of model-only predictors: one for each C file in model/predictors.

PREDICTORS := $(sort $(basename $(notdir $(wildcard model/predictors/*.c))))
predictor_symbol = predictor_$(subst -,_,$1)

$(foreach name,$(PREDICTORS),$(eval $(call objects,model/predictors/$(name).c): \
	HOST_CPPFLAGS += -DPREDICTOR=$(call predictor_symbol,$(name))))

# The stamp's name follows the list, so the table is also written anew when a file goes.
PREDICTOR_TABLE := $(BUILD)/generated/predictors.c
PREDICTOR_STAMP := $(BUILD)/generated/predictors-$(firstword $(shell echo '$(PREDICTORS)' | cksum))
PREDICTOR_OBJECTS := $(call objects,$(PREDICTOR_TABLE) $(PREDICTORS:%=model/predictors/%.c))

$(PREDICTOR_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/predictors-* && touch $@

$(PREDICTOR_TABLE): $(PREDICTOR_STAMP) mk/predictors.mk
	$(Q)printf '%s\n' '#include "model/plugin.h"' \
		$(foreach name,$(PREDICTORS),'extern const struct predictor $(call predictor_symbol,$(name));') \
		'const struct plugin_entry plugin_entries[] = {{"none", NULL},' \
		$(foreach name,$(PREDICTORS),'{"$(name)", &$(call predictor_symbol,$(name))},') '};' \
		'const uint32_t plugin_entry_count = 1 + $(words $(PREDICTORS));' >$@

$(INTERNAL_LIBRARY) $(GENERATOR): $(PREDICTOR_OBJECTS)
