# All of docs/ is installed, in the same layout as here, so that the links between pages hold.
dist_doc_DATA += ARCHITECTURE.md CONTRIBUTING.md
EXTRA_DIST += docs

guides = cd $(srcdir) && find docs -type f ! -name local.mk

install-data-local:
	@($(guides)) | while read -r file; do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(docdir)/$$file" || exit; done

uninstall-local:
	@($(guides)) | while read -r file; do rm -f "$(DESTDIR)$(docdir)/$$file" || exit; done
