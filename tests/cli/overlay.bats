#!/usr/bin/env bats
# The bounds of a template that the overlay makes. The loader holds them, whoever wrote the file.

load ../common

# with TEMPLATE [VOLUME]: checks a policy with that template, called t, laid over it.
with() {
    mkdir -p "$BATS_TEST_TMPDIR/tenancy.d"
    cat >"$BATS_TEST_TMPDIR/tenancy.yaml" <<END
version: 1
volume_roots: [/local, /srv/tenants/, "nas:/export"]
volume_templates: {tmp: {type: scratch, source: /local/scratch, target: /tmp}}
tenants: {water: {group: water, members: [root], volumes: {${2:-}}}}
END
    echo "{version: 1, changes: [{level: platform, path: [volume_templates, t], value: {$1}}]}" \
        >"$BATS_TEST_TMPDIR/tenancy.d/stenant-overlay.yaml"
    stenant check "$BATS_TEST_TMPDIR/tenancy.yaml"
}

# all_refused TEXT <TEMPLATES
all_refused() {
    local template
    while read -r template; do
        run -1 with "$template"
        says 'template t is not in the written policy' "$1"
    done
}

@test "templates within the bounds are taken" {
    local template
    while read -r template; do
        run -0 with "$template"
    done <<'END'
type: bind, source: /srv/tenants, target: /mnt/all, env: {VOLUME_ALL: /mnt/all}
type: bind, source: "/srv//tenants/${A}", target: "/mnt/${A}", variables: {A: {}}
type: bind, source: "/local/c/${USER}", target: /mnt/c, create: {owner: "${USER}", group: "${GROUP}", mode: "2770"}
type: nfs, source: "nas:/export/${TENANT}", target: /mnt/n, options: [vers=4.2, noexec]
type: tmpfs, size: 1G, target: /var/tmp, env: {TMPDIR: /var/tmp}
type: scratch, source: /local/scratch, target: /mnt/s
END
}

@test "no source leaves volume_roots, whatever its variables" {
    all_refused 'must begin with one of volume_roots' <<'END'
type: bind, source: /etc, target: /mnt/x
type: bind, source: /localx, target: /mnt/x
type: bind, source: /srv, target: /mnt/x
type: bind, source: "/srv/tenants${A}", target: /mnt/x, variables: {A: {}}
type: bind, source: "${A}", target: /mnt/x, variables: {A: {under: [/etc]}}
type: bind, source: "/${A}/c", target: /mnt/x, variables: {A: {choices: [local, etc]}}
type: scratch, source: /var/spool/cron, target: /mnt/x
type: projection, sources: [/srv/tenants/a, /etc/munge], target: /mnt/x
type: nfs, source: "other:/export", target: /mnt/x
type: nfs, source: "nas:/local", target: /mnt/x
type: nfs, source: "${A}:/export", target: /mnt/x, variables: {A: {choices: [nas, other]}}
END
    run -1 with 'type: bind, source: /local/../etc, target: /mnt/x'
    run -1 with 'type: bind, source: "/srv/tenants/${A}", target: /mnt/x, variables: {A: {set_by: tenant, choices: [a, ../../etc]}}' \
        'v: {template: t, values: {A: ../../etc}}'
    says 'without . and ..'
}

@test "no source reaches into jobs' scratch" {
    all_refused 'must lie apart from that of template tmp' <<'END'
type: projection, sources: [/local], target: /mnt/x
type: bind, source: /local/scratch/a, target: /mnt/x
type: bind, source: "/local/${A}", target: /mnt/x, variables: {A: {}}
END
}

@test "no target hides what jobs run" {
    all_refused 'its target must be below /mnt' <<'END'
type: bind, source: /local/c, target: /home/bob
type: bind, source: /local/c, target: /tmp
type: bind, source: /local/c, target: /mntx
type: bind, source: /local/c, target: "/mnt${A}", variables: {A: {}}
type: bind, source: /local/c, target: "${A}", variables: {A: {under: [/mnt, /opt]}}
type: bind, source: /local/c, target: "${A}", variables: {A: {choices: [/mnt/a, /opt]}}
type: bind, source: /local/c, target: "${A}x", variables: {A: {choices: [/mnt]}}
type: tmpfs, size: 1G, target: /opt
END
}

@test "no environment, option or new directory gives a way in" {
    all_refused 'it cannot set' <<'END'
type: bind, source: /local/c, target: /mnt/c, env: {LD_PRELOAD: /mnt/c/x.so}
type: bind, source: /local/c, target: /mnt/c, env: {TMPDIR: /mnt/c}
type: tmpfs, size: 1G, target: /mnt/c, env: {BASH_ENV: /mnt/c}
type: tmpfs, size: 1G, target: /mnt/c, env: {TMPDIR: /home/bob}
END
    all_refused 'it cannot have the option' <<'END'
type: nfs, source: "nas:/export", target: /mnt/n, options: [addr=other]
type: nfs, source: "nas:/export", target: /mnt/n, options: ["${A}"], variables: {A: {}}
END
    all_refused 'what it creates belongs to' <<'END'
type: bind, source: /local/c, target: /mnt/c, create: {owner: slurm}
type: bind, source: /local/c, target: /mnt/c, create: {group: disk, mode: "2770"}
type: bind, source: /local/c, target: /mnt/c, create: {mode: "2777"}
END
}

@test "only a volume that starts empty is forced on jobs" {
    run -0 with 'type: tmpfs, size: 1G, target: /mnt/c' 'v: {template: t, always: true}'
    run -1 with 'type: bind, source: /local/c, target: /mnt/c' 'v: {template: t, always: true}'
    says "volume v of tenant water cannot be 'always'"
}
