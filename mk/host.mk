# libspmkit and the spmkit program.

LIBRARY := $(BUILD)/libspmkit.a
INTERNAL_LIBRARY := $(BUILD)/obj/libinternal.a
PROGRAM := $(BUILD)/spmkit
ALL += $(LIBRARY) $(PROGRAM)

PACKAGES += gcc:cc g++:c++ libc6-dev:stdio.h libelf-dev:gelf.h libdw-dev:elfutils/libdw.h \
	libjansson-dev:jansson.h libinih-dev:ini.h verilator:verilator zlib1g-dev:zlib.h \
	gcc-riscv64-unknown-elf:riscv64-unknown-elf-gcc picolibc-riscv64-unknown-elf:picolibc.specs

# CFLAGS, CPPFLAGS and LDFLAGS are the user's. What the code needs is in the HOST_ variables.
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wundef -Wformat=2 -Wvla -Wwrite-strings -Wstrict-prototypes \
	-Wmissing-prototypes
HOST_CPPFLAGS = -I. -Iharness/include -D_GNU_SOURCE
HOST_CFLAGS = -std=c11 -pthread -fPIC -fno-semantic-interposition $(WARNINGS)
HOST_LIBS = -ldw -lelf -linih -ljansson -ldl -lm -pthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

LIBRARY_SOURCES := $(filter-out harness/verilated/%,$(call find,model harness,%.c))
PROGRAM_SOURCES := $(call find,sw,%.c)

define compile
$(call say,CC,$<)
$(Q)$(CC) $(HOST_CPPFLAGS) $(CPPFLAGS) $(HOST_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
endef

define archive
$(call say,AR,$@)
$(Q)rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)
endef

define link
$(call say,LINK,$@)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o %.a,$^) $(HOST_LIBS) -o $@
endef

$(BUILD)/obj/%.o: %.c mk/host.mk
	$(compile)

# The stamp's name follows the checkout's path, so a checkout that was moved is built anew.
LOCATION_STAMP := $(BUILD)/obj/location-$(firstword $(shell pwd | cksum))
$(call objects,harness/data_directory.c): HOST_CPPFLAGS += -DDATA_DIRECTORY="\"$$PWD\""
$(call objects,harness/data_directory.c): $(LOCATION_STAMP)

$(LOCATION_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/location-* && touch $@

$(INTERNAL_LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	$(archive)

$(LIBRARY): $(INTERNAL_LIBRARY) mk/library.sh
	$(call say,AR,$@)
	$(Q)mk/library.sh $< $@

$(PROGRAM): $(call objects,$(PROGRAM_SOURCES)) $(LIBRARY)
	$(link)

-include $(call find,$(BUILD)/obj,%.d)
