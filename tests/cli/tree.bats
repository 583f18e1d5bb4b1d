#!/usr/bin/env bats
# What ARCHITECTURE.md and the guides say of the source tree.

load ../common

setup() { cd "$TENANCY_SOURCE" || return; }

# The folders of ARCHITECTURE.md's table, the lowest layer first.
layers() { sed -nE 's/^\| `((lib|node|plugins|cmd)\/[a-z_/]*)` \|.*/\1/p' ARCHITECTURE.md; }

# upward_includes FOLDER...: each include of a later layer, or of a file that is nowhere.
upward_includes() {
    local -A rank=()
    local folder file header found place=0
    for folder in $(layers); do rank[$folder]=$((++place)); done
    while IFS=: read -r file header; do
        for found in "${file%/*}/$header" "lib/$header" "cmd/$header" ""; do [[ ! -e $found ]] || break; done
        if [[ $header != config.h ]] && ((${rank[${found%/*}/]:-999} > ${rank[${file%/*}/]:-0})); then
            echo "$file includes $header"
        fi
    done < <(grep -rHoP --include='*.[ch]' '^#include "\K[^"]+' "$@")
}

@test "ARCHITECTURE.md lists the folders of source, each once" {
    equal "$(layers | sort)" "$(find lib node plugins cmd -name '*.[ch]' -printf '%h/\n' | sort -u)"
}

@test "a folder includes only those above it in that list, so there is no cycle" {
    prints '' upward_includes lib node plugins cmd

    cp -r ARCHITECTURE.md lib "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR"
    echo '#include "admit/admit.h"' >>lib/model/limits.c
    prints 'lib/model/limits.c includes admit/admit.h' upward_includes lib/model
}

@test "in lib/, only lib/slurm/ includes anything of Slurm" {
    run -0 grep -rlE --include='*.[ch]' '^#include [<"]slurm/' lib
    run -1 grep -v ^lib/slurm/ <<<"$output"
}

@test "in cmd/, only cmd/client/ can call Slurm's library" {
    run -0 grep -rE --include='*.[ch]' '^#include [<"]slurm/|tenancy_cluster_describe' cmd
    # That header has nothing of Slurm's, and turns a stored description into facts.
    run -1 grep -vE '^cmd/client/|#include "slurm/cluster.h"$' <<<"$output"
}

@test "every link in the guides leads to a file, and the README to every guide" {
    while IFS=: read -r page target; do
        [[ -e $(dirname "$page")/$target ]] || fail "$page links to $target"
    done < <(grep -HoP '\]\(\K[^)#:]+(?=[)#])' ./*.md docs/*.md)
    for page in docs/*.md; do
        grep -qF "($page)" README.md || fail "the README does not link to $page"
    done
}
