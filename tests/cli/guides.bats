#!/usr/bin/env bats
# The links between the guides.

load ../common

setup() { cd "$TENANCY_SOURCE" || return; }

prose() { sed '/^ *```/,/^ *```/d' "$1"; }

# anchors PAGE: those that a Git host makes of its headings.
anchors() { prose "$1" | sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}'; }

# links PAGE: the relative ones, pictures included.
links() { prose "$1" | grep -oP '(\]\(|<img src=")\K[^)":]+(?=[)"])'; }

broken_links() {
    local page link file
    for page; do
        for link in $(links "$page"); do
            file=$(dirname "$page")/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! anchors "$file" | grep -qxF -- "${link#*#}"; }; then
                echo "$page: $link"
            fi
        done
    done
}

@test "every link leads to a file, and to a heading that it has" {
    (($(links README.md | wc -l) > 20))
    prints '' broken_links ./*.md docs/*.md
}

@test "a missing page, picture or heading is found" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' "## A job's size" '[a](#a-jobs-size) [b](a.md#a-jobs-size) [c](https://example.org/#x)' \
        '[d](b.md) [e](#size) [f](a.md#time) <img src="g.png">' >a.md
    prints $'a.md: b.md\na.md: #size\na.md: a.md#time\na.md: g.png' broken_links a.md
}

@test "the guides that the man pages name exist" {
    local page
    run -0 grep -rohE '[a-z][a-z-]*\.md' man
    for page in $output; do [[ -e docs/$page ]] || fail "a man page names $page"; done
}
