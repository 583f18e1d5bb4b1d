EXTRA_DIST += tests/fuzz
include tests/unit/memory/local.mk
