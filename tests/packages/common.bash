# For tests of the Debian packages, which tests/packages/run has built in TENANCY_DEBS.

# relabel OLD NEW DIRECTORY DEB...: the same files as another release. Every version that the
# packages state or ask for has NEW in place of OLD.
relabel() {
    local deb tree
    mkdir -p "$3"
    for deb in "${@:4}"; do
        tree=$(mktemp -dp "$BATS_FILE_TMPDIR")/tree
        dpkg-deb --raw-extract "$deb" "$tree"
        sed -i "s/${1//./\\.}/$2/g" "$tree/DEBIAN/control"
        dpkg-deb -Znone --build "$tree" "$3" >/dev/null
        rm -r "$tree"
    done
}

# version_of DEB
version_of() { dpkg-deb --field "$1" Version; }
