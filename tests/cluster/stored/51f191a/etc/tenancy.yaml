version: 1
timezone: Europe/Berlin
admins: [dora]
contact: help@example.org
on_change: /usr/local/bin/hook
defaults: {max_time: 2d, max_priority: 5}

specs:
  small: {description: For notebooks, cpus: 2, memory: 4G}

rules:
  - {name: no-mining, when: {name: mining}, refuse: No mining here.}

prices:
  currency: EUR
  per_hour: {cpus: 0.02, "gpus:a100": 1.20}
  per_month: {users: 28, service_accounts: 14, storage: {disk: 280}}

nodes:
  n1: {tags: {rack: r1}}

tenants:
  water:
    title: Water Lab
    id: 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44
    group: rivers
    fairshare: 10
    members:
      "@rivers": member
      ada: {role: admin, email: ada@example.org}
      robot: {service_account: true}
    quota: {gpus: 8, cpus: 48, running_jobs: 20}
    limits: {per_job: {gpus: 4}, per_user: {running_jobs: 5}}
    roles:
      admin: {per_job: {gpus: 6}}
    projects:
      climate: {allocation: coop, su_per_quarter: 3000, default: true}
      pilot: {allocation: grant, su: 500, starts: 2021-01-01, lasts: 100y}
    volumes:
      tmp: {template: scratch, always: true}
      data: {template: data}
      cache: {template: cache}
      config: {template: config}
      sets: {template: sets, values: {SET: genes}}
  fire:
    members: {cleo: admin, robot: member}
    limits: {per_job: {gpus: 2}}
    partitions: {cpu: {}, gpu: {limits: {kinds: [batch]}}}
    projects:
      furnace: {allocation: condo, quota: {nodes: 2}}
  earth:
    members: ["@earth", name]
    limits: {per_job: {gpus: 3}}
