# Builds a program for each file in targets/, with clang. Start it from the top of the source tree:
#   make -f tests/fuzz/GNUmakefile [OUT=DIRECTORY] [CFLAGS=...]
OUT = build-fuzz
CC = clang
OPTIMISE = -O0
CFLAGS = $(OPTIMISE) -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all
packages = yaml-0.1 jansson nettle uuid smartcols libcurl
flags := -std=c11 -D_GNU_SOURCE -DTENANCY_FUZZING -Wall -Wextra -Werror \
	-Wno-missing-field-initializers \
	-I$(OUT) -Ilib -Icmd $(shell pkg-config --cflags $(packages))
libraries := $(shell pkg-config --libs $(packages))

targets = $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
product = $(filter-out lib/slurm/% lib/names/%,$(wildcard lib/*/*.c lib/*/*/*.c)) \
	lib/names/directory.c lib/slurm/facts.c lib/slurm/node_gres.c \
	cmd/judge/cases.c cmd/policy/job_fields.c $(wildcard cmd/util/*.c) \
	cmd/replay/align.c cmd/replay/past.c cmd/replay/sacct.c cmd/api/routes.c
shared = $(wildcard tests/fuzz/*.c)

all: $(targets:%=$(OUT)/%)

$(targets:%=$(OUT)/%): $(OUT)/%: $(OUT)/tests/fuzz/targets/%.o $(shared:%.c=$(OUT)/%.o) $(OUT)/product.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(libraries)

$(OUT)/product.a: $(product:%.c=$(OUT)/%.o)
	rm -f $@ && $(AR) rc $@ $^

# In place of what configure finds.
$(OUT)/config.h:
	mkdir -p $(@D) && echo '#define SLURM_CONF_DIR "/etc/slurm"' >$@

$(OUT)/%.o: %.c | $(OUT)/config.h
	mkdir -p $(@D)
	$(CC) $(flags) $(CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

-include $(wildcard $(OUT)/*/*/*.d $(OUT)/*/*/*/*.d)
