#!/usr/bin/env bats
# What ARCHITECTURE.md and the guides say of the source tree.

load ../common

setup() { cd "$TENANCY_SOURCE" || return; }

@test "lib/ includes nothing of its callers, and only lib/slurm/ anything of Slurm" {
    while IFS=: read -r file header; do
        [[ -e lib/$header || -e ${file%/*}/$header || $header == config.h ]] ||
            fail "$file includes $header"
    done < <(grep -rHoP --include='*.[ch]' '^#include "\K[^"]+' lib)
    run -1 grep -rE --include='*.[ch]' --exclude-dir=slurm '^#include [<"]slurm/' lib
}

@test "ARCHITECTURE.md names every folder of source" {
    while read -r folder; do
        grep -qF "\`$folder/\`" ARCHITECTURE.md || fail "$folder/ is missing"
    done < <(find lib cmd plugins -mindepth 1 -type d ! -path '*/.*' -printf '%f\n')
}

@test "every link in the guides leads to a file, and the README to every guide" {
    while IFS=: read -r page target; do
        [[ -e $(dirname "$page")/$target ]] || fail "$page links to $target"
    done < <(grep -HoP '\]\(\K[^)#:]+(?=[)#])' ./*.md docs/*.md)
    for page in docs/*.md; do
        grep -qF "($page)" README.md || fail "the README does not link to $page"
    done
}
