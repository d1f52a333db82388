#!/bin/sh
# deb.sh VERSION PACKAGE:PROBE... packs the installation in build/deb. The program builds firmware
# and engines as it runs, so it depends on the packages that built it.
set -eu
umask 022

version=$1
shift
tools=$(printf '%s\n' "$@" make pkgconf | sed 's/:.*//; s/^gnuplot-nox$/& | gnuplot/' | sort -u | paste -sd,)
architecture=$(dpkg --print-architecture)
tree=debian/spmkit
doc=$tree/usr/share/doc/spmkit

cd build/deb
strip $tree/usr/bin/spmkit $tree/usr/lib/spmkit/build/engines/*.so
strip --strip-debug $tree/usr/lib/libspmkit.a
gzip -9n $tree/usr/share/man/man1/spmkit.1
cat >$doc/copyright <<END
spmkit is under the Apache License 2.0: see /usr/share/common-licenses/Apache-2.0.
/usr/lib/spmkit/build/ibex holds Ibex, copyright lowRISC contributors, under the same licence.
END

mkdir $tree/DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O $tree/usr/bin/spmkit $tree/usr/lib/spmkit/build/engines/*.so \
    --warnings=0)
cat >$tree/DEBIAN/control <<END
Package: spmkit
Version: $version
Architecture: $architecture
Maintainer: $MAINTAINER
Section: electronics
Priority: optional
Installed-Size: $(du -sk $tree/usr | cut -f1)
Depends: ${libraries#*=},$tools
Suggests: gtkwave, gdb-multiarch, libsystemc-dev, slurm-client
Description: scratchpad memory subsystem for RISC-V, with its simulator and tools
 Synthesizable SystemVerilog for a scratchpad with DMA and prefetch, a
 cycle-accurate simulator that runs bare-metal C on it, and tools that profile
 a program and fit it to the scratchpad.
END
(cd $tree && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
chmod -R u=rwX,go=rX $tree
dpkg-deb --root-owner-group -Zgzip --build $tree "../spmkit_${version}_$architecture.deb" >/dev/null
echo "Built build/spmkit_${version}_$architecture.deb"
