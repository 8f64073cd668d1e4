# Bash completion for ennring. Commands, options and presets come from its --help, so they cannot go stale.

_ennring() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    case $before in
    --config) choices=$("$1" find --help | sed -n 's/.*a preset (\(.*\)).*/\1/p' | tr -d ,) ;;
    --device) choices="auto cpu gpu all reference" ;;
    --format) choices="legacy standalone table" ;;
    --length-unit) choices="um mm cm m" ;;
    --scaling) choices="strong weak" ;;
    --split) choices="one each both" ;;
    --validate) choices="all none" ;;
    esac
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ennring ennring
