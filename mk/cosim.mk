# Co-simulation: gzipped traces, and the tests against gdb, GTKWave and SystemC.

HOST_LIBS += -lz
TEST_PACKAGES += gdb-multiarch:gdb-multiarch
