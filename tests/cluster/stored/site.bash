# The users, directories and programs of the site whose files are kept here. Load it after
# volumes/common and unlisted.

# Plans and the plugin's state name users by number, so these are the same on every machine.
make_site() {
    install_name_service
    echo 'earth:x:7000:seco,late' | put /etc/unlisted/group
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ntest ! -e /run/hook-fails && cat >>/var/tmp/events'
    mock_mount_nfs <<<'mount -t tmpfs mock "$2" && echo "$1 $5" >"$2/arguments"'
    as root sh -ec 'sed -i -E "s/^(passwd|group):.*/& unlisted/" /etc/nsswitch.conf
        for user in ada:7101 ben:7102 cleo:7103 dora:7104 emil:7105 robot:7106; do
            useradd -l -m -u "${user#*:}" -g users "${user%:*}"
        done
        groupadd -g 7100 -U ada,ben rivers
        find /mnt -mindepth 1 -delete
        mkdir -p /srv/tenants/water /etc/tenants/water/config /etc/tenants/water/secrets
        echo data >/srv/tenants/water/hello
        echo setting >/etc/tenants/water/config/setting
        echo secret >/etc/tenants/water/secrets/token'
}
