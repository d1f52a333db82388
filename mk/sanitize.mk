# The host code and its tests under ASan and UBSan, in a folder of their own. They use the plain
# build's engines and firmware. See docs/robustness.md.

.PHONY: sanitize fuzz sanitized-programs

SANITIZED := $(BUILD)/sanitize
SANITIZER_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer

# ASan must find the C++ library at start, or an engine that is opened later cannot throw.
SANITIZER_LINK := -Wl,--push-state,--no-as-needed,-lstdc++,--pop-state

# A report goes to a file, so that it also counts when it comes from a command that was to fail.
SANITIZER_REPORTS := $(SANITIZED)/reports
SANITIZER_OPTIONS := abort_on_error=1:handle_abort=1:log_path="$$PWD/$(SANITIZER_REPORTS)/report"

# GCC 12's leak check guesses at the bounds of a loaded library's thread-local data, and may crash.
SANITIZER_OPTIONS := $(SANITIZER_OPTIONS):intercept_tls_get_addr=0

SANITIZED_TESTS := $(call selected,$(TEST_MAINS:%.c=$(SANITIZED)/%))
ifneq ($(filter fuzz,$(MAKECMDGOALS)),)
SANITIZED_TESTS := $(foreach test,$(SANITIZED_TESTS),$(if $(findstring /test_fuzz,$(test)),$(test)))
export FUZZ_SCALE ?= 20
endif
SANITIZED_LOGS := $(SANITIZED_TESTS:%=%.log)
SANITIZED_SECONDS ?= 3600

sanitized-programs:
	@$(MAKE) BUILD=$(SANITIZED) CFLAGS='$(SANITIZER_FLAGS)' LDFLAGS='$(SANITIZER_LINK)' \
		$(SANITIZED)/spmkit $(SANITIZED_TESTS)
	@rm -rf $(SANITIZER_REPORTS) && mkdir $(SANITIZER_REPORTS)

$(filter $(SANITIZED)/tests/rtl/%,$(SANITIZED_LOGS)): | $(TEST_DEVICES)

$(SANITIZED_LOGS): %.log: sanitized-programs | $(ALL) $(if $(filter sanitize,$(MAKECMDGOALS)),$(TEST_NEEDS))
	@PROGRAM_FOLDER=$(SANITIZED) ASAN_OPTIONS=$(SANITIZER_OPTIONS) \
		UBSAN_OPTIONS=$(SANITIZER_OPTIONS) \
		tests/support/runner.sh run $@ timeout $(SANITIZED_SECONDS) $*

define conclude_sanitized
@find $(SANITIZER_REPORTS) -type f -exec head -v -n 20 {} +
@tests/support/runner.sh total $^ && test -z "$$(ls $(SANITIZER_REPORTS))"
endef

sanitize: $(SANITIZED_LOGS) ## Run the tests under ASan and UBSan
	$(conclude_sanitized)

fuzz: $(SANITIZED_LOGS) ## Run the fuzzers for longer, under the sanitizers
	$(conclude_sanitized)
