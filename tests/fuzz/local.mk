EXTRA_DIST += tests/fuzz
