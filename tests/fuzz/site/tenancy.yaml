# A site that uses every part of the format, for the fuzzers and the allocation failure tests.
version: 1
mode: enforce
outsiders: refuse
admins: ["@staff"]
contact: help@example.org
priority_step: 100
timezone: Europe/Berlin
on_change: /etc/slurm/hook
measure_storage: /usr/bin/du
x-small: &small {cpus: 2, memory: 4G}
x-time: &time 1d
defaults: {max_time: 2d, default_time: 1h, max_priority: 5, default_priority: 1}
qos:
  long: {max_time: 7d, per_job: {gpus: 8}}
  scavenger: {outside_quota: true}
specs:
  small: *small
  train: {<<: *small, description: Training, "gpus:a100": 2, kinds: [batch]}
  slice: {cpus: 1, gres/shard: 1, enabled: false}
  vast: {gpus: 64}
allocation_types:
  coop: {partitions: [cpu, gpu], qos: [normal, long], high_priority: {partitions: [cpu], boost: 10}}
  grant: {qos: [normal], lasts: 1y}
  condo: {partitions: [cpu]}
prices:
  currency: USD
  per_hour: {cpus: 0.02, "gpus:a100": 1.20, gres/shard: 0.1}
  per_month: {users: 5, service_accounts: 1, storage: {disk: 0.03}}
clusters:
  lab: {region: eu, zone: east}
nodes:
  c[1-2]: {tags: {rack: r1}}
  c2: {tags: [quiet, row=2], gpu_sharing: true}
  c4: {owner: fire}
  g[1-2]: {tags: {rack: r2}}
  g2: {gpu_sharing: true}
lending: {partitions: [gpu], notice: 1m}
tenants:
  water:
    guarantee: {"gpus:a100": 6, "gpus:h100": 2}
    title: Water Lab
    id: 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44
    group: water
    clusters: [lab]
    fairshare: 10
    quota: {gpus: 8, cpus: 96, memory: 400G, running_jobs: 200, queued_jobs: 5000, members: 20}
    limits:
      per_job: {gpus: 4, nodes: 2, cpus: 24, memory: 100G}
      per_user: {gpus: 8, running_jobs: 50}
      qos: [normal, long]
      recycle:
        - {running_for: 12h}
        - {idle_for: 30m, cpu_below: 5%, gpu_below: 5%, memory_below: 50%, kinds: [batch]}
      recycle_notice: 10m
    roles:
      admin: {per_job: {gpus: 8}, max_priority: 9}
      developer: {per_job: {gres/gpu: 3, "gpus:a100": 2}}
      guest: {per_job: {gpus: 0}, max_time: 1h, kinds: [batch], specs: [small], require_spec: true}
    members:
      "@water": developer
      alice: {role: admin, email: alice@example.org}
      bob: {role: developer, limits: {max_priority: 8}}
      dave: developer
      ivy: {role: admin, limits: {per_job: {memory: 130G}}}
      robot: {service_account: true}
    partitions:
      cpu: {}
      gpu: {limits: {max_time: *time}, roles: {admin: {}, developer: {kinds: [batch]}}}
    projects:
      climate: {allocation: coop, su_per_quarter: 3000, members: [alice, bob], default: true}
      pilot: {allocation: grant, su: 200, starts: 2026-09-01, lasts: 6 months, cluster: lab}
    volumes:
      tmp: {template: job-tmp, always: true}
      shm: {template: memory}
      cache: {template: cache}
      config: {template: config, roles: [admin]}
      data: {template: nfs, values: {EXPORT: datasets}}
  Fire:
    members: [carol, dave, {erin: admin}]
    limits: {per_job: {"gpus:a100": 0, "gpus:h100": 2}}
    projects:
      furnace: {allocation: condo, quota: {nodes: 1}}
  ash:
    parent: fire
    members: [frank]
    quota: {"gpus:a100": 4, "gpus:h100": 0}
  ice: {suspended: true, members: [gina]}
