// Attaches the checkers to every spm_subsystem.
bind spm_subsystem spm_subsystem_props u_props (.*);
bind spm_subsystem spm_obi_props u_obi_props (.*);
bind spm_subsystem spm_axi_props #(
    .BeatBytes    (BeatBytes),
    .MaxBurstBeats(MaxBurstBeats)
) u_axi_props (.*);
