# Seeded choices. Set SEED first, and call these in no subshell.
# shellcheck disable=SC2034 # callers read CHOSEN

# A generator of our own: bash's RANDOM differs between its releases.
roll() {
    SEED=$(((SEED * 1103515245 + 12345) % 2147483648))
    ROLLED=$((SEED / 65536 % $1))
}

# one_of CHOICE...: sets CHOSEN.
one_of() {
    roll $#
    CHOSEN=${*:ROLLED+1:1}
}
