# What plots and sweeps need.

PACKAGES += gnuplot-nox:gnuplot libxxhash-dev:xxhash.h
