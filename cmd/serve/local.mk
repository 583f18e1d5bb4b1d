stenant_SOURCES += \
	cmd/serve/api.h cmd/serve/cache.c cmd/serve/cache.h cmd/serve/call.c cmd/serve/client.c \
	cmd/serve/client.h cmd/serve/credential.c cmd/serve/credential.h cmd/serve/http.c \
	cmd/serve/http.h cmd/serve/listener.c cmd/serve/listener.h cmd/serve/openapi.c \
	cmd/serve/own_routes.c cmd/serve/own_routes.h cmd/serve/query.c cmd/serve/routes.c \
	cmd/serve/routes.h cmd/serve/samples.c cmd/serve/samples.h cmd/serve/service.c \
	cmd/serve/service.h cmd/serve/workers.c cmd/serve/workers.h \
	cmd/serve/recycler.c cmd/serve/recycler.h cmd/serve/running.c cmd/serve/running.h \
	cmd/serve/sweep.c cmd/serve/sweep.h \
	cmd/verbs/serve.c

man_verbs += man/stenant/serve.scd
dist_doc_DATA += docs/service.md

serviceunitdir = $(prefix)/lib/systemd/system
serviceunit_DATA = etc/stenant-serve.service etc/stenant-watch.service
EXTRA_DIST += $(serviceunit_DATA:=.in)
CLEANFILES += $(serviceunit_DATA)
$(serviceunit_DATA): $(serviceunit_DATA:=.in) Makefile
	$(AM_V_GEN)$(MKDIR_P) etc && sed 's|[@]bindir@|$(bindir)|' $(srcdir)/$@.in >$@

check_PROGRAMS += tests/unit/routes
tests_unit_routes_SOURCES = tests/unit/routes.c cmd/serve/query.c cmd/serve/routes.c
tests_unit_routes_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS)

include cmd/watch/local.mk
include lib/recycle/local.mk
