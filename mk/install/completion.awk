# Turns the output of help.sh into the function that completion.bash asks for each command's options.
# An option that takes a value is followed by = and the value's name.

BEGIN { print "# Bash completion for spmkit.\n\n_spmkit_words() {\n    case $1 in" }

/^@ / {
    printf "%s    %s) echo '", commands ? "' ;;\n" : "", $2
    commands = commands " " $2
}

/^ +(-[A-Za-z], )?--[a-z]/ {
    sub(/^ +/, "")
    sub(/  .*/, "")
    gsub(/[,']/, "")
    names = $1 ~ /^--/ ? 1 : 2
    for (name = 1; name <= names; name++) {
        printf " %s%s", $name, (NF > names ? "=" $(names + 1) : "")
    }
}

END { print "' ;;\n    '') echo '" commands " help --help --version' ;;\n    esac\n}\n" }
