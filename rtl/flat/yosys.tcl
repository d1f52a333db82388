# FuseSoC's `synth` target. Edalize would read the files with Yosys's own front end, which takes
# too little of SystemVerilog, so they are collected here and given to slang.

source edalize_yosys_procs.tcl

set files {}
set overrides {}
proc read_verilog {language file} { lappend ::files $file }
proc chparam {set name value top} { lappend ::overrides -G $name=$value }
read_files
set_params

yosys read_slang -DSYNTHESIS --top $top {*}$overrides {*}$files
yosys synth_ecp5 -top $top -json $name.json
