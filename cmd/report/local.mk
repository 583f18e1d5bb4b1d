include lib/prices/local.mk
