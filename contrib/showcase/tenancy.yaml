# The policy of the demo's last part, in which the console is shown. All of it is made up.
version: 1
admins: [frank]
contact: hpc-help@example.org

defaults: {max_time: 2d, default_time: 1h, max_priority: 5}

prices:
  currency: USD
  per_hour: {cpus: 0.04, memory: 0.004, "gpus:a100": 1.20, "gpus:h100": 2.50}
  per_month: {users: 5, storage: {project-disk: 0.03}}
measure_storage: /usr/local/bin/made-up-size

clusters:
  lab: {title: The demo's cluster, region: eu, zone: east}

nodes:
  n1: {cluster: lab, tags: {rack: r1, fabric: infiniband}}
  n2: {cluster: lab, tags: {rack: r2}}

specs:
  cpu-small: {description: For tests and small analyses, cpus: 2, memory: 4G}
  gpu-small: {description: One A100 for notebooks, cpus: 4, memory: 16G, "gpus:a100": 1}
  gpu-train: {description: Four H100 for training, cpus: 16, memory: 64G, "gpus:h100": 4, kinds: [batch]}

volume_roots: [/local, /srv/tenants, /srv/library, /etc/tenants, "nfs.example.org:/export"]
volume_templates:
  tmp:
    description: An empty directory on each node, removed when the job ends
    type: scratch
    source: /local/scratch
    target: /mnt/tmp
    env: {TMPDIR: /mnt/tmp}
  data:
    description: The tenant's lasting storage
    type: bind
    source: /srv/tenants/${TENANT}
    target: ${MOUNT_POINT}
    metered_as: project-disk
    variables:
      MOUNT_POINT: {title: Mount point, default: /mnt/data, under: [/mnt]}
  library:
    description: A read-only collection that all tenants share
    type: bind
    source: /srv/library/${COLLECTION}
    read_only: true
    target: /mnt/${COLLECTION}
    variables:
      COLLECTION: {title: Collection, set_by: tenant, required: true, choices: [datasets, models]}

tenants:
  water:
    title: Water Lab
    members:
      "@water": developer
      alice: {role: admin, email: alice@example.org}
      gina: {role: developer, email: gina@example.org}
    quota: {gpus: 8, cpus: 48, memory: 200G, members: 10}
    limits:
      per_job: {gpus: 4, nodes: 2}
      per_user: {gpus: 8, cpus: 32}
      recycle:
        - {running_for: 12h}
        - {idle_for: 30m, cpu_below: 5%}
    roles:
      admin: {per_job: {gpus: 8}, max_priority: 9}
      developer: {per_job: {gpus: 3}}
    partitions:
      cpu: {}
      gpu: {limits: {max_time: 1d}}
    projects:
      climate: {title: Regional climate models, allocation: coop, su_per_quarter: 60000, default: true, cluster: lab}
      pilot: {title: Flood forecasts, allocation: grant, gpu_hours: 2000, per_member: {gpu_hours: 1200}, starts: FIRST_DAY, members: [alice, gina], cluster: lab}
    volumes:
      tmp: {template: tmp}
      data: {template: data}

  fire:
    title: Combustion Group
    members: {"@fire": member, charlie: admin}
    quota: {gpus: 4, cpus: 24, members: 5}
    limits: {per_job: {gpus: 2, cpus: 8}}
    volumes:
      data: {template: data}

  earth:
    title: Seismology
    members: {hugo: admin, ines: member}
    quota: {gpus: 4, cpus: 16, members: 8}

  air:
    title: Atmospheric Chemistry
    members: {jonas: admin}
    quota: {gpus: 2, cpus: 16, members: 4}
