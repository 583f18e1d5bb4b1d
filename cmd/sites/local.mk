stenant_LDADD += $(YAML_LIBS)
stenant_SOURCES += \
	cmd/import/import.c cmd/import/import.h \
	cmd/nodes/handover.c cmd/nodes/handover.h \
	cmd/nodes/ledger.c cmd/nodes/ledger.h \
	cmd/nodes/owner.h \
	cmd/nodes/stranded.c \
	cmd/nodes/survey.c cmd/nodes/survey.h \
	cmd/overlay/change.c cmd/overlay/change.h \
	cmd/overlay/edit.h \
	cmd/overlay/file.c cmd/overlay/file.h \
	cmd/overlay/members.c \
	cmd/overlay/notes.c cmd/overlay/notes.h \
	cmd/sites/yaml_text.c cmd/sites/yaml_text.h \
	cmd/verbs/access.c cmd/verbs/import.c cmd/verbs/member.c cmd/verbs/overlay.c

man_verbs += man/stenant/access.scd man/stenant/import.scd man/stenant/member.scd \
	man/stenant/overlay.scd
dist_doc_DATA += docs/hooks.md docs/import.md docs/isolation.md docs/members.md docs/nodes.md

sitehooksdir = $(pkgdatadir)/hooks
sitehooks_SCRIPTS = contrib/hooks/home contrib/hooks/netgroup contrib/hooks/run-hooks \
	contrib/hooks/send-mail contrib/hooks/unix-group contrib/hooks/wipe-node
sitehooks_DATA = contrib/hooks/common.bash
sitemaildir = $(sitehooksdir)/mail
sitemail_DATA = contrib/hooks/mail/allocation.expiring.txt contrib/hooks/mail/allocation.low.txt \
	contrib/hooks/mail/allocation.spent.txt contrib/hooks/mail/member.add.txt
