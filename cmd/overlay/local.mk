stenant_SOURCES += \
	cmd/overlay/change.c cmd/overlay/change.h \
	cmd/overlay/edit.c cmd/overlay/edit.h \
	cmd/overlay/feasible.c \
	cmd/overlay/entries.c \
	cmd/overlay/file.c cmd/overlay/file.h \
	cmd/overlay/members.c \
	cmd/overlay/notes.c cmd/overlay/notes.h \
	cmd/overlay/reach.c \
	cmd/overlay/routes.c cmd/overlay/routes.h \
	cmd/overlay/settings.c \
	cmd/overlay/site_limits.c \
	cmd/overlay/values.c cmd/overlay/values.h \
	cmd/overlay/waiting.c cmd/overlay/waiting.h \
	cmd/verbs/member.c cmd/verbs/overlay.c

# The console offers these to start from.
startingpointsdir = $(pkgdatadir)
startingpoints_DATA = etc/tenancy.d/volume-templates.yaml
AM_CPPFLAGS += -DEXAMPLESDIR='"$(startingpointsdir)"'

man_verbs += man/stenant/member.scd man/stenant/overlay.scd
