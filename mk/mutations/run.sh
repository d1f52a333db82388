#!/bin/sh
# run.sh FOLDER PROGRAM... runs the programs on each mutant in FOLDER/list until one fails, lists the
# survivors, and fails unless 95% were caught. MUTANTS='3 17' in the environment runs only those.
set -eu

root=$PWD
cd "$1"
shift
export SPMKIT_DATA="$PWD" MUTANT

# A program's first failure ends it, by closing its pipe.
passes() {
    timeout "$1" "$root/$2" 2>&1 | sed '/^FAIL/q' >last.log
    grep -q '^Pass: [1-9][0-9]*, fail: 0' last.log
}

# This builds the engines too.
MUTANT=0
for program; do
    passes 3600 "$program" || { cat last.log && echo "$program fails with no mutant" && exit 1; }
done

: >results
for MUTANT in ${MUTANTS:-$(cut -d' ' -f1 list)}; do
    verdict=survives
    for program; do
        if ! passes 300 "$program"; then
            verdict=${program##*/}
            break
        fi
    done
    echo "$verdict $(grep "^$MUTANT " list)" | tee -a results | sed -n '/^survives/p'
done
awk '{ caught += $1 != "survives" }
    END { printf "caught %d of %d, %.1f%%\n", caught, NR, 100 * caught / NR; exit caught < 0.95 * NR }' results
