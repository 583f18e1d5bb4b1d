# Seven templates to start from. Copy this file to tenancy.d/ beside slurm.conf, and change the paths
# and the NFS server to your site's. A template does nothing until a tenant makes a volume of it:
#
#   tenants:
#     water:
#       group: water
#       volumes:
#         tmp: {template: job-tmp, always: true}
#         shm: {template: shared-memory}
#         cache: {template: node-cache}
#         data: {template: persistent}
#         config: {template: tenant-config, roles: [admin]}
#         datasets: {template: shared-nfs, values: {NFS_PATH: datasets}}
volume_templates:
  job-tmp:
    description: An empty directory on each node, removed when the job ends
    type: scratch
    source: /local/scratch
    target: ${TMP_PATH}
    env: {TMPDIR: "${TMP_PATH}"}
    variables:
      TMP_PATH: {title: Mount point, set_by: user, default: /mnt/tmp, choices: [/tmp], under: [/mnt]}

  job-disk:
    description: The same with a size, which is set aside for the job and which it cannot pass
    type: scratch
    source: /local/scratch
    size: ${SIZE}
    target: /mnt/disk
    env: {TMPDIR: /mnt/disk}
    variables:
      SIZE: {title: Size, set_by: user, default: 20G, max: 500G}

  node-cache:
    description: A directory on each node that the tenant's jobs share, and that stays
    type: bind
    source: /local/cache/${TENANT}
    create: {group: "${GROUP}", mode: "2770"}
    target: ${MOUNT_POINT}
    variables:
      MOUNT_POINT: {title: Mount point, set_by: user, default: /mnt/cache, under: [/mnt]}

  shared-memory:
    description: A /dev/shm of the job's own
    type: tmpfs
    size: ${DISK_SIZE}
    target: /dev/shm
    variables:
      DISK_SIZE: {description: RAM to set aside, set_by: user, default: 1G, max: 8G}

  persistent:
    description: The tenant's lasting storage
    type: bind
    source: /srv/tenants/${TENANT}
    target: ${MOUNT_POINT}
    metered_as: project-disk
    variables:
      MOUNT_POINT: {title: Mount point, set_by: user, default: /mnt/data, under: [/mnt]}

  tenant-config:
    description: A read-only copy of the tenant's configuration and secrets
    type: projection
    sources: ["/etc/tenants/${TENANT}/config", "/etc/tenants/${TENANT}/secrets"]
    target: ${CONFIG_PATH}
    variables:
      CONFIG_PATH: {title: Mount point, set_by: user, default: /mnt/config, under: [/mnt]}

  shared-nfs:
    description: A read-only export that tenants share
    type: nfs
    source: nfs.example.org:/export/${NFS_PATH}
    options: [vers=4.2]
    read_only: true
    target: ${MOUNT_POINT}
    variables:
      NFS_PATH: {set_by: tenant, required: true, choices: [datasets, models]}
      MOUNT_POINT: {title: Mount point, set_by: user, required: true, under: [/mnt]}
