_spmkit_keys() {
    "$1" export --json - -o /dev/null 2>/dev/null | sed -n 's/^ *"\([a-z_]*\.[a-z0-9_]*\)":.*/\1=/p'
}

_spmkit() {
    local word=$2 previous=$3 command=${COMP_WORDS[1]} options option value= choices=

    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices=$(_spmkit_words '')
    elif [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]]; then
        read -ra options < <(_spmkit_words "$command")
        for option in "${options[@]}"; do
            [[ $option == "$previous="* ]] && value=${option#*=}
        done
        case $previous:$value in
        --engine:*) choices='rtl model lockstep soc' ;;
        --config:*) choices='@PRESETS@' ;;
        *:KEY=*)
            choices=$(_spmkit_keys "$1")
            [[ $previous == --vary ]] && choices+=' config= args='
            compopt -o nospace 2>/dev/null
            ;;
        *:*'|'*) choices=${value//|/ } ;;
        *:) [[ $word == -* ]] && choices=${options[*]%%=*} ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# With no match, the shell offers file names.
complete -o default -F _spmkit spmkit
