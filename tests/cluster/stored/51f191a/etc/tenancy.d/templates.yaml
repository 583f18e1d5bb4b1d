volume_roots: [/local, /srv/tenants]
volume_templates:
  scratch:
    type: scratch
    source: /local/scratch
    target: /mnt/tmp
    env: {TMPDIR: /mnt/tmp, WHO: "${USER} of ${TENANT}, job ${JOB_ID} on ${NODE}: 100% Zoë"}
  data:
    type: bind
    source: /srv/tenants/${TENANT}
    target: ${AT}
    read_only: true
    options: [noexec]
    metered_as: disk
    variables: {AT: {default: /mnt/data, under: [/mnt]}}
  cache:
    type: bind
    source: /local/cache/${TENANT}
    create: {owner: "${USER}", group: "${GROUP}", mode: "2770"}
    target: /mnt/cache
  config:
    type: projection
    sources: ["/etc/tenants/${TENANT}/config", "/etc/tenants/${TENANT}/secrets"]
    target: /mnt/config
  sets:
    type: nfs
    source: 127.0.0.1:/export/${SET}
    options: [vers=4.2]
    target: /mnt/sets
    variables: {SET: {set_by: tenant, required: true, choices: [genes, stars]}}
