#!/bin/sh
# coverage.sh FOLDER PROGRAM... runs the programs on devices that count, lists the points that none
# of them reached, and fails unless over 95% of the lines and of the branches were.
set -eu

export COVERAGE="$1"
shift
rm -rf "$COVERAGE"
mkdir -p "$COVERAGE"
for program; do
    tests/support/runner.sh run "$COVERAGE/${program##*/}.log" "$program"
done
tests/support/runner.sh total "$COVERAGE"/*.log

# A row is C '\1key\2value\1key\2value...' count. A point is reached if any instance reaches it.
find "$COVERAGE" -type f ! -name '*.log' -exec cat {} + | tr '\001\002' '\t=' | awk -F'\t' '
    /^C / {
        for (i = 2; i <= NF; i++) {
            split($i, pair, "=")
            field[pair[1]] = pair[2]
        }
        if (field["f"] ~ /^rtl\// && field["f"] !~ /^rtl\/props\//) {
            point = field["f"] ":" field["l"] ":" field["n"] ": " field["o"]
            kind[point] = field["page"] ~ /^v_branch/ ? "branches" : "lines"
            reached[point] = reached[point] || $NF !~ / 0$/
        }
    }
    END {
        sort = "sort -t: -k1,1 -k2,2n"
        for (point in kind) {
            all[kind[point]]++
            hits[kind[point]] += reached[point]
            if (!reached[point]) print point " never reached" | sort
        }
        close(sort)
        for (name in all) {
            printf "%s: %d of %d, %.1f%%\n", name, hits[name], all[name], 100 * hits[name] / all[name]
            falls_short += hits[name] <= 0.95 * all[name]
        }
        exit falls_short || !all["lines"]
    }'
find "$COVERAGE" -type f ! -name '*.log' -delete
