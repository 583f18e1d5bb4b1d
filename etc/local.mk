# What is installed for administrators: examples, and what ties the programs into a system.
dist_pkgdata_DATA = etc/tenancy.schema.json
examplesdir = $(docdir)/examples
dist_examples_DATA = etc/plugstack.conf etc/tenancy.d/volume-templates.yaml etc/tenancy.yaml.example

dist_systemdunit_DATA = etc/stenant-tick.timer
units = etc/stenant-tick.service etc/stenant-watch.service
systemdunit_DATA = $(units)
if SERVICE
systemdunit_DATA += etc/stenant-serve.service
endif
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = etc/libtenancy.pc
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = etc/bash-completion/stenant
pkglibexec_SCRIPTS = etc/check-unused

filled = $(units) etc/stenant-serve.service $(pkgconfig_DATA) $(pkglibexec_SCRIPTS)
EXTRA_DIST += $(filled:=.in) etc/stenant-confinement.in
CLEANFILES += $(filled)
$(filled): $(filled:=.in) etc/stenant-confinement.in Makefile
	$(AM_V_GEN)$(MKDIR_P) etc && \
	sed -e '/^[@]CONFINEMENT@$$/{r $(srcdir)/etc/stenant-confinement.in' -e 'd;}' $(srcdir)/$@.in | \
	sed -e 's|[@]bindir@|$(bindir)|; s|[@]libdir@|$(libdir)|; s|[@]includedir@|$(includedir)|' \
		-e 's|[@]slurmconfdir@|$(slurmconfdir)|; s|[@]VERSION@|$(VERSION)|' >$@
