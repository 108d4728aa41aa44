# Bash completion for lifeboard. It reads the binary's own --help, so it knows what that knows.
# shellcheck shell=bash

# Each entry of a command's help on one line, such as "--port N | the port (default: 8080)".
_lifeboard_entries() {
    "$@" --help 2>/dev/null | awk '
        /^  [^ ]/ { sub(/^ +/, ""); if (!sub(/  +/, " | ")) $0 = $0 " |"; printf "\n%s", $0 }
        /^   +[^ ]/ { sub(/^ +/, " "); printf "%s", $0 }'
}

_lifeboard() {
    local word=$2 previous=$3 command=("$1") entries words entry i has_operand=''
    ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]] || command+=("${COMP_WORDS[1]}")
    entries=$(_lifeboard_entries "${command[@]}")
    # Bash splits --flag=value into three words.
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    COMPREPLY=()

    if [[ $previous == --* ]] && entry=$(grep -m 1 -e "^$previous [^|]" <<<"$entries"); then
        # A flag's value: one of the choices that its help ends with, or else a file.
        words=$(sed -E 's/ \(default: .*//' <<<"$entry" |
            sed -nE 's/.*[:|] (([a-z0-9]+, )*[a-z0-9]+) or ([a-z0-9]+)$/\1 \3/p' | tr -d ,)
    elif [[ $word == -* ]]; then
        words="--help $(grep -o '^--[a-z-]*' <<<"$entries")"
    else
        # A command, unless one has been given; then its file.
        words=$(grep -o '^[a-z][a-z_-]*' <<<"$entries")
        for ((i = 2; i < COMP_CWORD; i++)); do
            if grep -qxF -e "${COMP_WORDS[i]}" <<<"$words"; then has_operand=yes; fi
        done
        [[ ! $has_operand ]] || words=''
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o default -F _lifeboard lifeboard
