#!/bin/sh
# library.sh INTERNAL.a PUBLIC.a keeps only the public headers' names global, so that the others
# cannot clash with a user's.
set -eu

object=${1%/*}/libspmkit.o
${LD:-ld} -r --whole-archive "$1" -o "$object"
objcopy --wildcard --keep-global-symbol='spmkit_*' "$object"
rm -f "$2"
${AR:-ar} rcs "$2" "$object"
