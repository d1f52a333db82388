# The reference SoC: Ibex's sources, the `soc` engine, and lint for all the RTL around the subsystem.

# Ibex is copied from IBEX_DIR, or else from the pinned package. A copy from IBEX_DIR stays in use
# when the variable is next unset, as it is in a build on first use.
IBEX := $(BUILD)/ibex
IBEX_LIST := $(IBEX)/ibex.f
IBEX_PARTS := rtl vendor/lowrisc_ip/ip/prim/rtl vendor/lowrisc_ip/dv/sv/dv_utils

ifdef IBEX_DIR
IBEX_ORIGIN := $(BUILD)/ibex-origin-$(firstword $(shell echo '$(IBEX_DIR)' | cksum))
$(IBEX_LIST): $(IBEX_ORIGIN) $(wildcard $(IBEX_DIR)/rtl/*.sv)
$(IBEX_ORIGIN):
	@test -f '$(IBEX_DIR)/rtl/ibex_core.sv' || \
		{ echo 'IBEX_DIR must name a checkout of Ibex, with rtl/ibex_core.sv' >&2; false; }
	@mkdir -p $(@D) && rm -f $(@D)/ibex-origin-* && touch $@
ibex_folder = '$(IBEX_DIR)'
else
$(IBEX_LIST): $(if $(wildcard $(BUILD)/ibex-origin-*),,$(call pypi,pythondata-cpu-ibex))
ibex_folder = "$$($(VENV)/bin/python -c 'import pythondata_cpu_ibex as p; print(p.data_location)')"
endif

$(IBEX_LIST): rtl/soc/ibex.f
	$(call say,COPY,$(IBEX))
	$(Q)tar -C $(ibex_folder) -chf - $(IBEX_PARTS) | tar -C $(IBEX) -xmf - --no-same-owner
	$(Q)rm -f $(ENGINES)/soc-*.so && cp $< $@

# mk/engines/soc.mk builds the engine, on first use.
$(ENGINES_STAMP): $(call find,harness/soc,%.sv %.vlt %.cpp %soc_model.h)

# Each _FILES variable holds options for Verilator and Yosys alike.
RTL_SOURCES := $(call find,rtl,%.sv %.svh %.f %.vlt)
FLAT_FILES := -f rtl/spm_subsystem.f rtl/flat/spm_subsystem_flat.sv
FRAME_FILES := -f rtl/spm_subsystem.f rtl/fpga/spm_timing_frame.sv
SOC_FILES := -DSYNTHESIS -f rtl/spm_subsystem.f -F $(IBEX_LIST) -f rtl/soc/spm_soc.f
BOARD_FILES := $(SOC_FILES) -f rtl/fpga/spm_ulx3s.f
SOC_SIM_FILES := harness/soc/spm_soc_sim.vlt $(SOC_FILES) harness/soc/spm_soc_sim.sv

SOC_LINT := $(addprefix $(BUILD)/lint/,spm_subsystem_flat.top spm_timing_frame.top spm_ulx3s.top \
	spm_soc_sim.top)
LINT_TARGETS += $(SOC_LINT)

$(BUILD)/lint/spm_subsystem_flat.top: TOP_FILES := $(FLAT_FILES)
$(BUILD)/lint/spm_timing_frame.top: TOP_FILES := $(FRAME_FILES)
$(BUILD)/lint/spm_ulx3s.top: TOP_FILES := $(BOARD_FILES)
$(BUILD)/lint/spm_soc_sim.top: TOP_FILES := $(SOC_SIM_FILES)

$(SOC_LINT): $(BUILD)/lint/%.top: $(RTL_SOURCES) $(wildcard harness/soc/spm_*) $(IBEX_LIST)
	$(call say,LINT,$*)
	$(Q)verilator --lint-only -Wall --top-module $* rtl/soc/ibex.vlt $(TOP_FILES)
	@touch $@

# FuseSoC's targets. It must not find the cores of the packages under build/.
.PHONY: fusesoc-lint fusesoc-sim
LINT_TARGETS += fusesoc-lint
TEST_TARGETS += fusesoc-sim
TEST_NEEDS += $(call pypi,fusesoc) $(IBEX_LIST)

fusesoc-lint fusesoc-sim: fusesoc-%: | $(call pypi,fusesoc)
	@touch $(BUILD)/FUSESOC_IGNORE
	$(Q)$(VENV)/bin/fusesoc --cores-root . run --build-root $(BUILD)/fusesoc --target $* \
		spmkit:ip:spm_subsystem >$(BUILD)/$@.log 2>&1 || { cat $(BUILD)/$@.log; false; }
