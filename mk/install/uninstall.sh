#!/bin/sh
# Removes what install.sh wrote under $DESTDIR$PREFIX.
set -eu

headers=$(ls harness/include)
cd "$DESTDIR$PREFIX"
if [ ! -e lib/spmkit/build/installed ]; then
    echo "spmkit is not installed in $PWD" >&2
    exit 1
fi
for header in $headers; do
    rm -f "include/$header"
done
rm -f bin/spmkit lib/libspmkit.a lib/pkgconfig/spmkit.pc share/man/man1/spmkit.1 \
    share/bash-completion/completions/spmkit
rm -rf lib/spmkit share/doc/spmkit
