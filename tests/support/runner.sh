#!/bin/sh
# usage: runner.sh run LOG COMMAND...   runs one test program, and ends LOG with its counts
#        runner.sh total LOG...         shows the logs with failures, and adds the counts up
set -u

run() {
    log=$1
    shift
    started=$(date +%s)
    "$@" >"$log" 2>&1 </dev/null
    status=$?

    # A command without greatest's summary is one test. A crash is one failure.
    set -- $(sed -n 's/^Pass: \([0-9]*\), fail: \([0-9]*\), skip: \([0-9]*\).*/\1 \2 \3/p' "$log") \
        $((status == 0)) 0 0
    passed=$1 failed=$2 skipped=$3
    if [ "$status" != 0 ] && [ "$failed" = 0 ]; then
        failed=1
    fi
    printf '\nexit status %s\n%s %s %s\n' "$status" "$passed" "$failed" "$skipped" >>"$log"

    name=${log#*tests/}
    [ "$failed" = 0 ] && verdict=ok || verdict=FAILED
    printf '  %-8s %s (%s tests, %s s)\n' $verdict "${name%.log}" $((passed + failed)) \
        $(($(date +%s) - started))
}

total() {
    all_passed=0 all_failed=0 all_skipped=0
    for log in "$@"; do
        set -- $(tail -n 1 "$log")
        all_passed=$((all_passed + $1)) all_failed=$((all_failed + $2))
        all_skipped=$((all_skipped + $3))
        if [ "$2" != 0 ]; then
            printf '\n--- %s\n' "$log"
            sed '$d' "$log" | tail -n 60
        fi
    done
    [ "$all_skipped" = 0 ] || echo "$all_skipped skipped"
    echo "$all_passed passed, $all_failed failed"
    [ "$all_failed" = 0 ] && [ "$all_passed" != 0 ]
}

"$@"
