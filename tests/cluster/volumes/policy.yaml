# The tests' policy. The shipped templates go beside it, in tenancy.d/.
version: 1
volume_roots: [/local, /srv/tenants]
volume_templates:
  anywhere:
    type: tmpfs
    size: 1M
    target: ${AT}
    variables:
      AT: {required: true, under: [/]}
  subdirectory:
    type: bind
    source: ${DIR}
    target: ${AT}
    variables:
      AT: {default: /mnt/sub, choices: [/mnt/sub, /tmp]}
      DIR: {required: true, under: [/srv/open]}
  copied:
    type: projection
    sources: ["/srv/open/${NAME}"]
    target: /mnt/copy
    variables:
      NAME: {required: true}
  made-on-demand:
    type: bind
    source: /srv/open/${NAME}
    create: {owner: "${USER}", mode: 0750}
    target: /mnt/made
    variables:
      NAME: {required: true}
  reference:
    type: bind
    source: /srv/reference
    read_only: true
    options: [noexec]
    target: /reference/data
    env:
      WHO: ${TENANT} ${GROUP} ${PROJECT} ${USER} ${UID} ${GID} ${JOB_ID} ${NODE} ${CLUSTER} 100%
  one-node:
    type: bind
    source: /local/only-here
    target: /mnt/here
tenants:
  water:
    group: water
    members: {alice: admin, bob: member, erin: member}
    roles: {guest: {}}
    volumes:
      tmp: {template: job-tmp, always: true}
      shm: {template: shared-memory}
      cache: {template: node-cache}
      data: {template: persistent}
      config: {template: tenant-config, roles: [admin]}
      datasets: {template: shared-nfs, values: {NFS_PATH: datasets}}
      any: {template: anywhere}
      sub: {template: subdirectory}
      copy: {template: copied}
      made: {template: made-on-demand}
      reference: {template: reference}
      here: {template: one-node}
  fire:
    group: fire
    members: [charlie, erin]
    volumes:
      scratch: {template: job-tmp}
      data: {template: persistent}
      config: {template: tenant-config}
