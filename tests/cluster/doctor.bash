# shellcheck disable=SC2154 # bats sets status and output

# finds RESULT CHECK [TEXT...]: doctor has that finding, with each text in it or in its fix.
finds() {
    run as root stenant doctor --json
    [[ $1 != gap || $status == 1 ]] || fail "expected status 1, but got $status:" "$output" || return
    local all=$output
    output=$(jq -r --arg result "$1" --arg check "$2" \
        '.checks[] | select(.result == $result and .check == $check) | "\(.text) \(.fix)"' <<<"$all")
    [[ -n $output ]] || fail "expected $1 from $2 in: $all" || return
    (($# == 2)) || says "${@:3}"
}
