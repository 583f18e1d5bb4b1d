sitehooksdir = $(pkgdatadir)/hooks
sitehooks_SCRIPTS = contrib/hooks/home contrib/hooks/netgroup contrib/hooks/run-hooks \
	contrib/hooks/send-mail contrib/hooks/unix-group contrib/hooks/wipe-node
sitehooks_DATA = contrib/hooks/common.bash
sitemaildir = $(sitehooksdir)/mail
sitemail_DATA = contrib/hooks/mail/allocation.expiring.txt contrib/hooks/mail/allocation.low.txt \
	contrib/hooks/mail/allocation.spent.txt contrib/hooks/mail/member.add.txt \
	contrib/hooks/mail/member.expiring.txt contrib/hooks/mail/overlay.expiring.txt \
	contrib/hooks/mail/request.decline.txt contrib/hooks/mail/request.grant.txt \
	contrib/hooks/mail/request.open.txt
