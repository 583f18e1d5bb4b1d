version: 1
defaults: {max_time: 2d}
nodes:
  n[1-4]: {owner: water, tags: {rack: r1}}
tenants:
  Water:
    members: [u-alice, u-bob]
    limits: {per_job: {gres/gpu: 4}}
