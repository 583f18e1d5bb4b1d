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

BUILT_SOURCES =
CLEANFILES = $(man_MANS) man/stenant.1.scd
EXTRA_DIST = contrib $(man_sources) $(man_verbs) man/stenant-head.scd man/stenant-foot.scd \
	$(srcdir)/lib/*/*.h $(srcdir)/lib/*/*/*.h $(srcdir)/node/*.h $(srcdir)/plugins/*/*.h \
	$(srcdir)/plugins/*/*/*.h
dist_doc_DATA = README.md NEWS.md COPYING

pkglibexec_PROGRAMS =
bin_PROGRAMS = stenant
stenant_SOURCES = cmd/main.c cmd/render.c cmd/render.h cmd/verb.h lib/slurm/client/client.c \
	lib/slurm/client/client.h
stenant_LDADD = lib/libslurmside.la lib/libtenancy.la $(SLURM_LIBS) $(JANSSON_LIBS) \
	$(SMARTCOLS_LIBS) $(SQLITE_LIBS) $(UUID_LIBS) $(CRYPTO_LIBS) $(CURL_LIBS) $(MUNGE_LIBS)
stenant_LDFLAGS = $(AM_LDFLAGS) $(RPATH)

# A unit test tests/unit/NAME is built from tests/unit/NAME.c.
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
LDADD = lib/libcore.la $(CHECK_LIBS)
check_PROGRAMS += tests/unit/render
tests_unit_render_SOURCES = tests/unit/render.c cmd/render.c
tests_unit_render_LDADD = $(LDADD) $(SMARTCOLS_LIBS)

# man_sources: man/NAME.SECTION.scd. man_verbs: man/stenant/VERB.scd, joined into stenant(1).
man_sources =
man_verbs =
man_MANS = man/stenant.1 $(man_sources:.scd=)
man/stenant.1.scd: man/stenant-head.scd $(man_verbs) man/stenant-foot.scd
	$(AM_V_GEN)$(MKDIR_P) man && (cd $(srcdir) && for part in man/stenant-head.scd \
		$$(printf '%s\n' $(man_verbs) | sort) man/stenant-foot.scd; \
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
include cmd/accounting/local.mk
include cmd/doctor/local.mk
include cmd/import/local.mk
include cmd/judge/local.mk
include cmd/metrics/local.mk
include cmd/nodes/local.mk
include cmd/overlay/local.mk
include cmd/qos/local.mk
include cmd/replay/local.mk
include cmd/report/local.mk
include cmd/serve/local.mk
include cmd/store/local.mk
include cmd/sync/local.mk
include cmd/watch/local.mk

include console/local.mk
include contrib/hooks/local.mk
include debian/local.mk
include docs/local.mk
include etc/local.mk
include tests/local.mk
include tests/fuzz/local.mk
include tests/unit/memory/local.mk
