volume_roots: [/local, /srv]
volume_templates:
  job-tmp:
    type: scratch
    source: /local/scratch
    target: ${AT}
    env: {TMPDIR: "${AT}", WHERE: "${NODE}.${JOB_ID}"}
    variables:
      AT: {title: Mount point, default: /mnt/tmp, choices: [/tmp], under: [/mnt]}
  cache:
    type: bind
    source: /local/cache/${TENANT}/${NAME}
    create: {owner: "${USER}", group: "${GROUP}", mode: "2770"}
    target: ${AT}
    options: [noexec]
    metered_as: disk
    variables:
      AT: {default: /mnt/cache, under: [/mnt, /data]}
      NAME: {default: common}
  memory:
    type: tmpfs
    size: ${SIZE}
    target: /dev/shm
    variables:
      SIZE: {set_by: user, default: 1G, max: 8G}
  config:
    type: projection
    tenants: [water]
    sources: ["/srv/${TENANT}/config", "/srv/${TENANT_ID}/secrets"]
    target: /mnt/config
  nfs:
    type: nfs
    source: nfs.example.org:/export/${EXPORT}
    options: [vers=4.2]
    read_only: true
    target: ${AT}
    variables:
      EXPORT: {set_by: tenant, required: true, choices: [datasets, models]}
      AT: {required: true, under: [/mnt]}
