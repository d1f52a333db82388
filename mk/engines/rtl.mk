TOP := spm_subsystem
VERILOG := -GCounterBits=64 -f rtl/spm_subsystem.f -f rtl/spm_props.f
BRIDGE := harness/verilated/rtl_engine.cpp
MOSTLY_IDLE := yes

include mk/engines/common.mk
