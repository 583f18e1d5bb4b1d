# For tests/lint: clang-tidy, with the compiler's flags, on the files named on standard input.
TIDY_JOBS = 1
.PHONY: tidy
tidy: $(BUILT_SOURCES)
	@xargs -0 -P $(TIDY_JOBS) -I FILE clang-tidy --quiet FILE -- -std=c11 \
		$(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS)
