# Each tests/**/test_*.c is a program. The other C files there are their helpers, except those in
# a folder named programs/, which are firmware. `make test ONLY=config` runs the matching ones.

.PHONY: test FORCE

TEST_FILES := $(call find,tests,%.c)
TEST_FIRMWARE := $(foreach file,$(TEST_FILES),$(if $(findstring /programs/,$(file)),$(file)))
TEST_SOURCES := $(filter-out $(TEST_FIRMWARE),$(TEST_FILES))
TEST_MAINS := $(foreach file,$(TEST_SOURCES),$(if $(findstring /test_,$(file)),$(file)))

# Tests on the upstream header have their own objects.
GREATEST_DIR ?= tests/support
TEST_BUILD := $(BUILD)$(if $(filter-out tests/support,$(GREATEST_DIR)),/upstream)
TEST_PROGRAMS := $(TEST_MAINS:%.c=$(TEST_BUILD)/%)
TEST_HELPERS := $(TEST_BUILD)/tests/libhelpers.a
TEST_SECONDS ?= 900
TEST_PACKAGES += gtkwave:fst2vcd bsdutils:script

$(TEST_BUILD)/tests/%.o: HOST_CPPFLAGS += -I$(GREATEST_DIR)
$(TEST_BUILD)/tests/%.o: tests/%.c mk/host.mk
	$(compile)

$(TEST_HELPERS): $(patsubst %.c,$(TEST_BUILD)/%.o,$(filter-out $(TEST_MAINS),$(TEST_SOURCES))) \
		$(call objects,$(filter-out sw/cli/main.c,$(PROGRAM_SOURCES)))
	$(archive)

$(TEST_PROGRAMS): %: %.o $(TEST_HELPERS) $(INTERNAL_LIBRARY)
	$(link)

selected = $(foreach name,$1,$(if $(findstring $(ONLY),$(name))$(if $(ONLY),,all),$(name)))
PROGRAM_LOGS := $(addsuffix .log,$(call selected,$(TEST_PROGRAMS)))
TARGET_LOGS := $(patsubst %,$(BUILD)/tests/%.log,$(call selected,$(TEST_TARGETS)))

$(PROGRAM_LOGS): %.log: % FORCE | $(ALL) $(TEST_NEEDS)
	@tests/support/runner.sh run $@ timeout $(TEST_SECONDS) $<

$(TARGET_LOGS): $(BUILD)/tests/%.log: FORCE | $(ALL) $(TEST_NEEDS)
	@mkdir -p $(@D) && tests/support/runner.sh run $@ $(MAKE) $*

test: $(PROGRAM_LOGS) $(TARGET_LOGS) ## Build and run the tests
	@tests/support/runner.sh total $^

-include $(call find,$(TEST_BUILD)/tests,%.d)
