# Written by stenant, and laid over the policy. Do not edit: 'stenant overlay' lists these
# changes, 'stenant overlay drop' takes one back, and 'stenant audit' says why each was made.
version: 1
changes:
- {path: [tenants, water, quota, gpus], value: 6, level: platform, by: dora, time: '2021-02-01T10:00:00Z'}
- {path: [specs, large], value: {cpus: 16, memory: 64G, gpus: 4, kinds: [batch]}, level: platform, by: dora, time: '2021-02-01T10:10:00Z'}
- {path: [volume_templates, memory], value: {type: tmpfs, size: '${SIZE}', target: /dev/shm, variables: {SIZE: {default: 1G, max: 8G}}}, level: platform, by: dora, time: '2021-02-01T10:20:00Z'}
- {path: [nodes, n2], value: {tags: {rack: r2}}, level: platform, by: dora, time: '2021-02-01T10:30:00Z'}
- {path: [tenants, fire, members, robot], remove: true, level: platform, by: dora, time: '2021-02-01T10:40:00Z'}
- {path: [tenants, water, members, emil], value: {role: admin, email: emil@example.org}, level: tenant, by: ada, time: '2021-02-01T11:00:00Z'}
- {path: [tenants, water, limits, max_time], value: 1d, level: tenant, by: ada, time: '2021-02-01T11:00:01Z'}
- {path: [tenants, water, volumes, shm], value: {template: memory}, level: tenant, by: ada, time: '2021-02-01T11:00:01Z'}
