#!/bin/sh
# build.sh KIND NAME TRACE FLAGS builds build/engines/NAME.so by KIND.mk, with its log beside it.
# Any number of these may run at once.
set -eu

cd "$(dirname "$0")/../.."
mkdir -p build/engines
exec </dev/null >>"build/engines/$2.log" 2>&1
flock 1
if [ ! -e "build/engines/$2.so" ]; then
    : >"build/engines/$2.log"
    unset MAKEFLAGS MAKELEVEL
    rm -rf "build/engines/$2"
    make -j"$(nproc)" -f "mk/engines/$1.mk" NAME="$2" TRACE="$3" PARAMETERS="$4"
    rm -rf "build/engines/$2"
fi
