# Slurm looks for it under the name that its release has for such plugins.
namespace_sources = plugins/namespace/namespace_tenancy.c plugins/namespace/door.c \
	plugins/namespace/door.h plugins/spank/state.c lib/slurm/namespace.h
namespace_link = $(plugin_link) \
	-Wl,--version-script=$(srcdir)/plugins/namespace/namespace_tenancy.map
if SLURM_HAS_NAMESPACES
slurmplugin_LTLIBRARIES += plugins/namespace/namespace_tenancy.la
else
slurmplugin_LTLIBRARIES += plugins/namespace/job_container_tenancy.la
endif
plugins_namespace_namespace_tenancy_la_SOURCES = $(namespace_sources)
plugins_namespace_namespace_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_namespace_namespace_tenancy_la_LDFLAGS = $(namespace_link)
plugins_namespace_job_container_tenancy_la_SOURCES = $(namespace_sources)
plugins_namespace_job_container_tenancy_la_CPPFLAGS = $(AM_CPPFLAGS)
plugins_namespace_job_container_tenancy_la_LDFLAGS = $(namespace_link)
EXTRA_DIST += plugins/namespace/namespace_tenancy.map
