consoledir = $(pkgdatadir)/console
