# shellcheck shell=bash
# Completion for netcarlo. It asks the program for its commands and options.
_netcarlo() {
    local program=${1/#\~\//$HOME/} word=$2 before=$3 choices
    if [ "$word" = = ]; then
        word=''
    elif [ "$before" = = ]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [ "$COMP_CWORD" -eq 1 ]; then
        choices="--help --version $("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        case $before in
        --format) choices="text csv markdown latex html" ;;
        --errors) choices="beside below note none" ;;
        --rows | --columns | --x | --panels) choices="data method estimand index measure" ;;
        --show) choices="all" ;;
        --table) choices="fits trials tests predictions architectures measures samples estimates
                          nuisances origins confidence_sets replication_warnings tracebacks pieces
                          provenance/runs scenarios provenance/times summaries summary
                          measure_summary performance comparisons rates precision failures
                          confidence_summary warnings solutions"
            [ "${COMP_WORDS[1]}" = inspect ] && choices="curve units rows" ;;
        --kind) choices="auto network ols glm lasso ridge" ;;
        --objective) choices="squared logistic quantile poisson" ;;
        *) return ;; # a file
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _netcarlo netcarlo
