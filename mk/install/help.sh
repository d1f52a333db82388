#!/bin/sh
# help.sh PROGRAM prints each command's help, after a line "@ NAME SUMMARY". The manual page and the
# completion are made of this, so they follow the commands' option tables.
set -eu

"$1" --help | sed -n '/^Each command/q; s/^  //p' | while read -r name summary; do
    echo "@ $name $summary"
    "$1" "$name" --help
done
