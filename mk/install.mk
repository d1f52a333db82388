# `make install`, `make uninstall` and `make deb`. docs/install.md lists what goes where.

.PHONY: install uninstall deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*SPMKIT_VERSION "\(.*\)"/\1/p' harness/include/spmkit.h)
DEB_MAINTAINER ?= spmkit

PRESETS := $(wildcard sim/presets/*.ini)
STAGE := $(BUILD)/stage
MANUAL := $(STAGE)/share/man/man1/spmkit.1
COMPLETION := $(STAGE)/share/bash-completion/completions/spmkit
ALL += $(MANUAL) $(COMPLETION)
TEST_PACKAGES += pkgconf:pkg-config dpkg-dev:dpkg-shlibdeps groff-base:groff

$(BUILD)/help.txt: $(PROGRAM) mk/install/help.sh
	$(Q)mk/install/help.sh $(PROGRAM) >$@

$(MANUAL): $(BUILD)/help.txt mk/install/manual.awk
	$(call say,MAN,$@)
	$(Q)awk -v version=$(VERSION) -f mk/install/manual.awk $< >$@

$(COMPLETION): $(BUILD)/help.txt mk/install/completion.awk mk/install/completion.bash $(PRESETS)
	$(call say,GEN,$@)
	$(Q)awk -f mk/install/completion.awk $< | cat - mk/install/completion.bash | \
		sed 's/@PRESETS@/$(basename $(notdir $(PRESETS)))/' >$@

# The script links the program and the library again, with the installed data directory in them.
install_into = DESTDIR=$1 PREFIX=$2 VERSION=$(VERSION) \
	CC='$(CC) $(CFLAGS) $(LDFLAGS)' LIBS='$(HOST_LIBS)' \
	PROGRAM_OBJECTS='$(call objects,$(PROGRAM_SOURCES))' mk/install/install.sh

# Ibex comes from the network, and only the `soc` engine needs it.
fetch_ibex = $(MAKE) $(IBEX_LIST) || echo 'Ibex is missing, so the soc engine is left out' >&2

install uninstall: export PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
install uninstall: export DESTDIR := $(DESTDIR)

install: all ## Install under PREFIX (/usr/local), below DESTDIR if that is set
	+$(Q)$(fetch_ibex)
	$(Q)$(call install_into,"$$DESTDIR","$$PREFIX")

uninstall: ## Remove what `make install` put there
	$(Q)mk/install/uninstall.sh

deb: all ## Build a Debian package in build/
	@mk/packages.sh dpkg-dev:dpkg-shlibdeps
	+$(Q)$(fetch_ibex)
	$(Q)rm -rf $(BUILD)/deb && $(call install_into,$(BUILD)/deb/debian/spmkit,/usr)
	$(Q)MAINTAINER='$(DEB_MAINTAINER)' mk/install/deb.sh $(VERSION) $(sort $(PACKAGES))
