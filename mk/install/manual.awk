# Turns the output of help.sh into a manual page.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "\\(ga", text)
    return "\\&" text
}

BEGIN {
    print ".TH SPMKIT 1 \"\" \"spmkit " version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\nspmkit \\- simulate a RISC-V scratchpad, and fit C programs to it"
    print ".SH SYNOPSIS\n.B spmkit\n.I command\n.RI [ options ]"
    print ".SH DESCRIPTION"
    print "spmkit runs bare-metal RISC-V programs on a scratchpad memory subsystem, cycle by"
    print "cycle, on its RTL or on a fast twin of it.\n.SH COMMANDS"
}

/^@ / { print ".SS " $2; next }
sub(/^[Uu]sage: /, "") { print ".B " roff($0); next }
/^$/ { print ".PP"; next }

/^ +(-[A-Za-z], )?--?[A-Za-z]/ {
    sub(/^ +/, "")
    match($0, /  +/)
    print ".TP\n.B " roff(substr($0, 1, RSTART - 1)) "\n" roff(substr($0, RSTART + RLENGTH))
    next
}

sub(/^  +/, "") { print ".RS\n.EX\n" roff($0) "\n.EE\n.RE"; next }
{ print roff($0) }

END {
    print ".SH EXIT STATUS\n.B run\nexits with the simulated program's status, and"
    print ".B cc\nwith the compiler's. 124 means that a run reached its cycle limit, and 125 is"
    print "bad input or another failure."
    print ".SH ENVIRONMENT\n.TP\n.B SPMKIT_DATA\nThe folder with the presets, firmware and RTL."
    print ".TP\n.B XDG_CACHE_HOME\nEngines for new hardware are built once, in its folder"
    print ".IR spmkit .\nThe default is\n.IR \\(ti/.cache ."
    print ".SH SEE ALSO\nThe manual, in\n.I share/doc/spmkit\nunder the installation's prefix."
}
