#!/usr/bin/env bats
# stenant volumes, and what check says of templates and volumes.
# shellcheck disable=SC2016 # policies hold ${VARIABLES}

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$TENANCY_SOURCE/etc/tenancy.d" .
    cat >tenancy.yaml <<'EOF'
version: 1
tenants:
  water:
    group: daemon
    members: {daemon: admin, bin: member}
    volumes:
      tmp: {template: job-tmp, always: true}
      shm: {template: shared-memory}
      cache: {template: node-cache}
      data: {template: persistent}
      config: {template: tenant-config, roles: [admin]}
      datasets: {template: shared-nfs, values: {NFS_PATH: datasets}}
EOF
}

volumes() { stenant volumes --policy tenancy.yaml "$@"; }

@test "the shipped templates load without a word" {
    run -0 stenant check --json tenancy.yaml
    equal "$(jq -c '[.faults, .warnings]' <<<"$output")" '[[],[]]'
}

@test "volumes shows what a user can mount and set, and the built-in variables" {
    run -0 volumes --user bin
    output=$(tr -s ' ' <<<"$output")
    says 'tmp water scratch /mnt/tmp yes no' 'datasets water nfs ${MOUNT_POINT} no yes' \
        'tmp water TMP_PATH /mnt/tmp /tmp, or a path below /mnt Mount point' \
        'shm water DISK_SIZE 1G a size up to 8G RAM to set aside' \
        'datasets water MOUNT_POINT (required)' "TENANT_ID The tenant's id"
    never_says config NFS_PATH
}

@test "volumes --json has each variable, and no source" {
    run -0 volumes --user daemon --json
    equal "$(jq -r '[.volumes[].name] | join(" ")' <<<"$output")" 'tmp shm cache data config datasets'
    equal "$(jq -c '.volumes[5].variables[0] | [.set_by, .value, .choices]' <<<"$output")" \
        '["tenant","datasets",["datasets","models"]]'
    equal "$(jq -c '[.volumes[1].variables[0].max_mib, (.builtin_variables | length)]' <<<"$output")" '[8192,10]'
    never_says /srv/tenants nfs.example.org
}

@test "volumes tells one who has none" {
    run -0 volumes --user sys
    says 'No tenant offers sys a volume.' JOB_ID
}

@test "check names every volume that a removed template breaks" {
    sed -i '/^  persistent:/,/^$/d' tenancy.d/volume-templates.yaml
    printf '  fire:\n    volumes: {store: {template: persistent}}\n' >>tenancy.yaml
    run -1 stenant check tenancy.yaml
    says "tenancy.yaml:10:24: volume data of tenant water uses template 'persistent', which is not defined" \
        "volume store of tenant fire uses template 'persistent'"
}

@test "explain shows where each volume goes, and refuses as sbatch would" {
    run -0 stenant explain --policy tenancy.yaml --user bin -- --volume=data,MOUNT_POINT=/mnt/x --volume=shm
    says 'volume data (bind) is mounted on /mnt/x' 'volume shm (tmpfs)' 'volume tmp (scratch)'
    run -1 stenant explain --policy tenancy.yaml --user bin -- --volume=config
    says 'not open to role member'
}
