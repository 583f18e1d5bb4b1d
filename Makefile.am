# The targets. Each folder's local.mk, included below, adds its files to them.
ACLOCAL_AMFLAGS = -I m4
# With SLURM_BACKWARD_COMPAT, the functions of Slurm 26.05 still take a job's number.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/lib -I$(srcdir)/cmd -DLOCALSTATEDIR='"$(localstatedir)"' \
	-DPKGLIBEXECDIR='"$(pkglibexecdir)"' -DSLURM_BACKWARD_COMPAT $(SLURM_CPPFLAGS) \
	$(YAML_CFLAGS) $(CRYPTO_CFLAGS) $(JANSSON_CFLAGS) $(SMARTCOLS_CFLAGS) \
	$(SQLITE_CFLAGS) $(UUID_CFLAGS) $(CURL_CFLAGS) $(MUNGE_CFLAGS) $(SERVICE_CFLAGS) \
	$(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat-security -Wmissing-prototypes \
	-fstack-protector-strong -fno-semantic-interposition $(WERROR)
AM_LDFLAGS = -Wl,-z,relro -Wl,-z,now -Wl,--as-needed
ARFLAGS = cr

BUILT_SOURCES =
CLEANFILES = $(man_MANS) man/stenant.1.scd
EXTRA_DIST = contrib $(man_sources) man/stenant man/stenant-head.scd man/stenant-foot.scd \
	$(srcdir)/lib/*/*.h $(srcdir)/lib/*/*/*.h $(srcdir)/node/*.h $(srcdir)/plugins/*/*.h \
	$(srcdir)/plugins/*/*/*.h $(srcdir)/cmd/*/*.h $(srcdir)/cmd/*/*/*.h
dist_doc_DATA = README.md NEWS.md SECURITY.md COPYING

pkglibexec_PROGRAMS =

# A unit test tests/unit/NAME is built from tests/unit/NAME.c.
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
LDADD = lib/libcore.la $(CHECK_LIBS)

# man_sources: man/NAME.SECTION.scd. stenant(1) is joined from man/stenant/VERB.scd.
man_sources =
man_MANS = man/stenant.1 $(man_sources:.scd=)
man/stenant.1.scd: man/stenant-head.scd $(srcdir)/man/stenant/*.scd man/stenant-foot.scd
	$(AM_V_GEN)$(MKDIR_P) man && (cd $(srcdir) && for part in man/stenant-head.scd \
		man/stenant/*.scd man/stenant-foot.scd; \
		do cat $$part && echo || exit; done) >$@.tmp && mv $@.tmp $@
SCDOC_RUN = $(AM_V_GEN)$(MKDIR_P) man && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@
SUFFIXES = .1.scd .1 .3.scd .3 .5.scd .5 .8.scd .8
.1.scd.1:
	$(SCDOC_RUN)
.3.scd.3:
	$(SCDOC_RUN)
.5.scd.5:
	$(SCDOC_RUN)
.8.scd.8:
	$(SCDOC_RUN)

# The plugins go outside the prefix, where distcheck must not write.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm-plugindir="$$dc_install_base/lib/slurm"

install-data-hook:
	for plugin in $(slurmplugin_LTLIBRARIES); do rm -f "$(DESTDIR)$(slurmplugindir)/$${plugin##*/}"; done

uninstall-hook:
	for plugin in $(slurmplugin_LTLIBRARIES:.la=.so); do rm -f "$(DESTDIR)$(slurmplugindir)/$${plugin##*/}"; done

include lib/local.mk
include node/local.mk
include plugins/local.mk
include cmd/local.mk

include console/local.mk
include contrib/hooks/local.mk
include debian/local.mk
include docs/local.mk
include etc/local.mk
include tests/local.mk
include tests/fuzz/local.mk
include tests/unit/memory/local.mk
