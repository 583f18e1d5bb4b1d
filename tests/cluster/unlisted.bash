# The stand-in name service of nss_unlisted.c, with its users. Load it after common.

# It is used once nsswitch.conf names `unlisted`.
install_name_service() {
    put_library /etc/unlisted/libnss_unlisted.so.2 nss_unlisted.c
    put /etc/unlisted/passwd <<'EOF'
prim:x:6001:7000::/tmp:/bin/sh
seco:x:6002:100::/tmp:/bin/sh
outs:x:6003:100::/tmp:/bin/sh
late:x:6004:100::/tmp:/bin/sh
name:x:6005:100::/tmp:/bin/sh
novo:x:6006:100::/tmp:/bin/sh
EOF
    echo 'earth:x:7000:seco,late,donna' | put /etc/unlisted/group
    as root ldconfig -X -i /etc/unlisted
}
