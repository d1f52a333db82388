# The C front end and the estimator: libclang 19 or later, and isl. LLVM=FOLDER picks another libclang.

LLVM ?= $(lastword /usr/lib/llvm-19 $(sort \
	$(patsubst %/include/clang-c,%,$(wildcard /usr/lib/llvm-[2-9][0-9]/include/clang-c))))

PACKAGES += libclang-19-dev:$(LLVM)/include/clang-c/ExternC.h libisl-dev:isl/set.h
HOST_LIBS += -lisl

# The program opens libclang when it needs it, because loading it takes longer than a short run.
HOST_CPPFLAGS += -isystem $(LLVM)/include -DLIBCLANG='"$(realpath $(LLVM)/lib/libclang.so)"'
