#!/bin/sh
# usage: packages.sh DEBIAN_PACKAGE:PROBE...
#
# Installs each package whose probe fails. A probe is a C header, a specs file of the cross
# compiler, a Python module or a command, so a tool that was installed some other way counts.
set -eu

present() {
    case $1 in
    *.h) echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E - ;;
    *.specs) riscv64-unknown-elf-gcc --specs="$1" -E - </dev/null ;;
    *.py) python3 -c "import ${1%.py}" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

missing=
for entry in "$@"; do
    present "${entry#*:}" || missing="$missing ${entry%%:*}"
done
[ -n "$missing" ] || exit 0

if ! present apt-get; then
    echo "Install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi

as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    if ! present sudo; then
        echo "Packages are missing. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing missing packages${as_root:+ with sudo}:$missing"
# A source that cannot be reached need not be one that holds these packages.
$as_root apt-get update -qq || true
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
    -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 $missing >/dev/null
