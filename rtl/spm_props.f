rtl/props/spm_axi_props.sv
rtl/props/spm_channel_props.sv
rtl/props/spm_obi_props.sv
rtl/props/spm_subsystem_props.sv
rtl/props/spm_bind_props.sv
