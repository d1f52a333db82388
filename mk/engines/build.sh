#!/bin/sh
# build.sh KIND NAME TRACE FLAGS ROOT builds ROOT/build/engines/NAME.so by KIND.mk, with its log
# beside it. Any number of these may run at once.
set -eu

data=$(cd "$(dirname "$0")/../.." && pwd -P)
mkdir -p "$5/build/engines" 2>/dev/null && [ -w "$5/build/engines" ] || exit 73
cd "$5"
exec </dev/null >>"build/engines/$2.log" 2>&1
flock 1
if [ ! -e "build/engines/$2.so" ]; then
    : >"build/engines/$2.log"

    # Links keep every path relative, as make cannot take a space in one.
    if [ "$(pwd -P)" != "$data" ]; then
        for folder in firmware harness mk model rtl build/ibex; do
            [ "$folder" -ef "$data/$folder" ] || flock . ln -sfn "$data/$folder" "$folder"
        done
    fi
    unset MAKEFLAGS MAKELEVEL
    rm -rf "build/engines/$2"
    make -j"$(nproc)" -f "mk/engines/$1.mk" NAME="$2" TRACE="$3" PARAMETERS="$4"
    rm -rf "build/engines/$2"
fi
