stenant_SOURCES += \
	cmd/serve/answers.c cmd/serve/answers.h \
	cmd/serve/api.h cmd/serve/cache.c cmd/serve/cache.h cmd/serve/call.c cmd/serve/client.c \
	cmd/serve/client.h cmd/serve/credential.c cmd/serve/credential.h \
	cmd/serve/sack.c cmd/serve/sack.h \
	cmd/serve/own_routes.c cmd/serve/own_routes.h cmd/serve/openapi.c cmd/serve/query.c \
	cmd/serve/routes.c cmd/serve/routes.h cmd/serve/samples.c cmd/serve/samples.h \
	cmd/serve/reading.h cmd/serve/strays.c cmd/serve/strays.h \
	cmd/serve/running.c cmd/serve/running.h cmd/serve/service.h \
	cmd/serve/login.h cmd/serve/login_routes.c cmd/serve/login_routes.h \
	cmd/serve/logins.c cmd/serve/logins.h \
	cmd/serve/certificate.c cmd/serve/certificate.h cmd/serve/loopback.c cmd/serve/loopback.h \
	cmd/conf_path.c cmd/conf_path.h \
	cmd/verbs/login.c cmd/verbs/serve.c
AM_CPPFLAGS += $(GNUTLS_CFLAGS)
stenant_LDADD += $(GNUTLS_LIBS)

AM_CPPFLAGS += -DCONSOLEDIR='"$(consoledir)"'

# What only the service needs. It is all of stenant_SOURCES, with these in place of handoff.c.
service_sources = \
	cmd/serve/http.c cmd/serve/http.h cmd/serve/listener.c cmd/serve/listener.h \
	cmd/serve/files.c cmd/serve/files.h cmd/serve/response.c cmd/serve/response.h \
	cmd/serve/token.c cmd/serve/token.h \
	cmd/serve/recycler.c cmd/serve/recycler.h cmd/serve/service.c \
	cmd/serve/sweep.c cmd/serve/sweep.h cmd/serve/workers.c cmd/serve/workers.h
dist_stenant_SOURCES = cmd/serve/handoff.c
if SERVICE
pkglibexec_PROGRAMS += stenant-serve
endif
stenant_serve_SOURCES = $(stenant_SOURCES) $(service_sources)
stenant_serve_LDADD = $(stenant_LDADD) $(SERVICE_LIBS)
stenant_serve_LDFLAGS = $(stenant_LDFLAGS)

man_verbs += man/stenant/login.scd man/stenant/serve.scd

check_PROGRAMS += tests/unit/routes
tests_unit_routes_SOURCES = tests/unit/routes.c cmd/serve/query.c cmd/serve/routes.c cmd/render.c
tests_unit_routes_LDADD = lib/libslurmside.la $(LDADD) $(SLURM_LIBS) $(SMARTCOLS_LIBS)
