# Version 1 of the format. Every release must read this file as it is.
version: 1

mode: enforce
outsiders: refuse
admins: ["@hpc-staff"]
exempt: [root]
contact: hpc-help@example.org
priority_step: 1000
timezone: Europe/Berlin
on_change: /etc/slurm/tenancy-hook

defaults:
  max_time: 2d
  default_time: 1h
  max_priority: 5
  default_priority: 1

specs:
  cpu-small: {cpus: 2, memory: 4G}
  gpu-small: {description: One A100 for notebooks, cpus: 4, memory: 16G, "gpus:a100": 1}
  gpu-train: {cpus: 16, memory: 64G, gpus: 4, kinds: [batch]}
  gpu-slice: {cpus: 1, memory: 4G, gres/shard: 1, enabled: false}

volume_roots: [/local, /srv/tenants]
volume_templates:
  job-tmp:
    type: scratch
    source: /local/scratch
    target: ${TMP_PATH}
    env: {TMPDIR: "${TMP_PATH}"}
    variables:
      TMP_PATH: {title: Mount point, set_by: user, default: /mnt/tmp, choices: [/tmp], under: [/mnt]}
  node-cache:
    type: bind
    source: /local/cache/${TENANT}
    create: {group: "${GROUP}", mode: "2770"}
    target: ${MOUNT_POINT}
    variables:
      MOUNT_POINT: {set_by: user, default: /mnt/cache, under: [/mnt]}
  shared-memory:
    type: tmpfs
    size: ${DISK_SIZE}
    target: /dev/shm
    variables:
      DISK_SIZE: {description: RAM to set aside, set_by: user, default: 1G, max: 8G}
  persistent:
    type: bind
    tenants: [water, fire]
    source: /srv/tenants/${TENANT}
    target: ${MOUNT_POINT}
    metered_as: project-disk
    variables:
      MOUNT_POINT: {set_by: user, default: /mnt/data, under: [/mnt]}
  tenant-config:
    type: projection
    sources: ["/etc/tenants/${TENANT}/config", "/etc/tenants/${TENANT}/secrets"]
    target: ${CONFIG_PATH}
    variables:
      CONFIG_PATH: {set_by: user, default: /mnt/config, under: [/mnt]}
  shared-nfs:
    type: nfs
    source: nfs.example.org:/export/${NFS_PATH}
    options: [vers=4.2]
    read_only: true
    target: ${MOUNT_POINT}
    variables:
      NFS_PATH: {set_by: tenant, required: true, choices: [datasets, models]}
      MOUNT_POINT: {set_by: user, required: true, under: [/mnt]}

rules:
  - name: gpu-jobs-go-to-gpu
    when: {gpus: ">0", partition: unset}
    set: {partition: gpu}
  - name: no-cpu-jobs-on-gpu-nodes
    when: {partition: gpu, gpus: 0}
    unless: {user: "@hpc-staff"}
    refuse: Jobs in the gpu partition must ask for a GPU, e.g. --gpus=1.
  - name: idle-cores
    when: {kind: interactive, cpus: ">16"}
    warn: ${CPUS} CPUs is a lot for an interactive job.

allocation_types:
  coop:
    partitions: [cpu, gpu, scavenger, debug]
    qos: [normal, long]
    high_priority: {partitions: [cpu, debug], boost: 10}
  grant: {partitions: [cpu, gpu, scavenger, debug], qos: [normal], lasts: 1y}
  condo: {partitions: [cpu]}

prices:
  currency: USD
  per_hour: {cpus: 0.02, "gpus:a100": 1.20, "gpus:h100": 2.50}
  per_month: {users: 5, service_accounts: 1, storage: {project-disk: 0.03}}

clusters:
  lab: {region: eu, zone: east}

nodes:
  n1: {tags: {rack: r1}, gpu_sharing: true}
  n2: {owner: fire}

tenants:
  water:
    title: Water Lab
    id: 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44
    group: water
    clusters: [lab]
    parent: root
    fairshare: 10

    members:
      "@water": developer
      alice: {role: admin, email: alice@example.org}
      bob: {role: developer, limits: {max_priority: 8}}
      water-ci: {role: developer, service_account: true}
    quota: {gpus: 8, cpus: 48, memory: 200G, running_jobs: 200, queued_jobs: 5000, members: 20}
    limits:
      per_job: {gpus: 4, nodes: 2}
      per_user: {gpus: 8, running_jobs: 50}
      qos: [normal, long]
      recycle:
        - {running_for: 12h}
        - {idle_for: 30m, cpu_below: 5%, gpu_below: 5%, memory_below: 50%}
        - {idle_for: 2h, gpu_below: 1%, kinds: [batch]}
      recycle_notice: 10m

    roles:
      admin: {per_job: {gpus: 8}, max_priority: 9}
      developer: {per_job: {gpus: 3, "gpus:a100": 2}}
      guest: {per_job: {gpus: 0}, max_time: 1h, kinds: [batch], specs: [cpu-small], require_spec: true}
    partitions:
      cpu: {}
      gpu:
        limits: {max_time: 1d}
        roles:
          admin: {}
          developer: {kinds: [batch]}

    projects:
      climate: {allocation: coop, su_per_quarter: 300000, members: [alice, bob], default: true}
      pilot: {allocation: grant, su: 20000, starts: 2026-09-01}
    volumes:
      tmp: {template: job-tmp, always: true}
      shm: {template: shared-memory}
      cache: {template: node-cache}
      data: {template: persistent}
      config: {template: tenant-config, roles: [admin]}
      datasets: {template: shared-nfs, values: {NFS_PATH: datasets}}

  fire:
    members: ["@fire"]
    suspended: false
    projects:
      furnace: {allocation: condo, quota: {nodes: 1}}
