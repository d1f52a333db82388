#!/bin/sh
# run.sh FOLDER PROGRAM... tests each mutant in FOLDER/mutants.txt, lists those that survive, and
# fails unless 95% were caught. MUTANTS='3 17' in the environment runs only those.
set -eu

root=$PWD
cd "$1"
shift
export SPMKIT_DATA="$PWD" MUTANT

# Prints the first program that fails. Its first failure ends it, by closing its pipe.
catch() {
    for program; do
        timeout 600 "$root/$program" 2>&1 | sed '/^FAIL/q' >last.log
        grep -q '^Pass: [1-9][0-9]*, fail: 0' last.log || { echo "${program##*/}" && return; }
    done
}

# Most mutants die of the first few of the usual seeds.
verdict() {
    catcher=$(export SEEDS=4 && catch "$@")
    catcher=${catcher:-$(unset SEEDS && catch "$@")}
    echo "${catcher:-survives}"
}

# This builds the engines too.
MUTANT=0
[ "$(verdict "$@")" = survives ] || { cat last.log && echo "That was with no mutant." && exit 1; }

for MUTANT in ${MUTANTS:-$(cut -d' ' -f1 mutants.txt | sort -n)}; do
    echo "$(verdict "$@") $(grep "^$MUTANT " mutants.txt)"
done | tee results.txt | awk '
    { caught += $1 != "survives" }
    $1 == "survives" { print; fflush() }
    END {
        printf "caught %d of %d, %.1f%%\n", caught, NR, 100 * caught / NR
        exit caught < 0.95 * NR
    }'
