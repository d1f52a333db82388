#!/bin/sh
# Installs a built checkout. mk/install.mk sets the variables. Nothing is written in the checkout.
set -eu
umask 022

case $PREFIX in
/*) ;;
*) PREFIX=$PWD/$PREFIX ;;
esac
root=$DESTDIR$PREFIX
data=$root/lib/spmkit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# copy FOLDER PATH... keeps each path, and neither owners nor modes.
copy() {
    folder=$1
    shift
    mkdir -p "$folder"
    tar -cf "$work/files.tar" --mode=u+w,go=u-w "$@"
    tar -C "$folder" -xf "$work/files.tar" --no-same-owner --no-overwrite-dir
}

literal=$(printf %s "$PREFIX/lib/spmkit" | sed 's/[\\"]/\\&/g')
cp build/obj/libinternal.a "$work"
$CC -fPIC -I. -Iharness/include -DDATA_DIRECTORY="\"$literal\"" -c harness/data_directory.c \
    -o "$work/data_directory.o"
ar r "$work/libinternal.a" "$work/data_directory.o"
mk/library.sh "$work/libinternal.a" "$work/libspmkit.a"
$CC $PROGRAM_OBJECTS "$work/libspmkit.a" $LIBS -o "$work/spmkit"

# An earlier version's engines and sources must not outlive it.
[ ! -e "$data/build/installed" ] || rm -rf "$data"

install -D -t "$root/bin" "$work/spmkit"
install -D -m 644 -t "$root/lib" "$work/libspmkit.a"
install -D -m 644 -t "$root/include" harness/include/*
copy "$root" -C build/stage share/man/man1/spmkit.1 share/bash-completion/completions/spmkit
copy "$root/share/doc/spmkit" README.md CHANGELOG.md LICENSE docs
copy "$data" --exclude='*.d' --exclude='*.[cS].o' firmware harness model rtl sim mk/engines \
    spmkit.core build/firmware/rv* build/firmware/workloads build/engines/sources \
    build/engines/rtl-*.so
[ ! -e build/ibex/ibex.f ] || copy "$data" build/ibex
touch "$data/build/installed"

mkdir -p "$root/lib/pkgconfig"
cat >"$root/lib/pkgconfig/spmkit.pc" <<END
prefix=$(printf %s "$PREFIX" | sed 's/[ \\"#'\'']/\\&/g')
datadir=\${prefix}/lib/spmkit
rtldir=\${datadir}/rtl

Name: spmkit
Description: Cycle-accurate simulation of a RISC-V scratchpad subsystem
Version: $VERSION
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/lib -lspmkit -ldw -lelf -linih -ldl -lm -pthread
END
echo "Installed spmkit $VERSION in $root"
