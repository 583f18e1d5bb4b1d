# The policy of contrib/demo. Every key is described in tenancy.yaml(5).
version: 1
mode: enforce
outsiders: refuse
exempt: [root]
contact: hpc-help@example.org

defaults: {max_time: 2d, default_time: 1h, max_priority: 5}

specs:
  cpu-small: {cpus: 2, memory: 4G}
  gpu-small: {description: One A100 for notebooks, cpus: 4, memory: 16G, "gpus:a100": 1}

volume_templates:
  job-tmp:
    type: scratch
    source: /local/scratch
    target: /mnt/tmp
    env: {TMPDIR: /mnt/tmp}

tenants:
  water:
    title: Water Lab
    members:
      "@water": developer
      alice: admin
    quota: {gpus: 8}
    roles:
      admin: {per_job: {gpus: 8}, max_priority: 9}
      developer: {per_job: {gpus: 3}}
    partitions:
      cpu: {}
      gpu: {limits: {max_time: 1d}}
    volumes:
      tmp: {template: job-tmp}

  fire:
    members: ["@fire"]
    limits: {per_job: {gpus: 1, cpus: 8}}
