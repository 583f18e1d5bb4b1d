version: 1
changes:
- {path: [tenants, water, members, ivan], value: {role: developer, email: ivan@example.org}, level: tenant, by: alice, time: '2026-12-01T11:00:00Z'}
- {path: [tenants, Water, members, dave], value: member, level: tenant}
- {path: [tenants, water, members, robot], remove: true, level: tenant}
- {path: [tenants, water, roles, admin, per_job, gres/gpu], value: 6, level: tenant}
- {path: [tenants, water, limits, per_job, memory], value: 1T, level: tenant}
- {path: [tenants, water, members, bob, limits, max_time], value: 36h, level: tenant}
- {path: [tenants, water, limits, qos], value: [normal, long], level: tenant}
- {path: [tenants, water, limits, recycle], value: [{running_for: 6h}], level: tenant}
- {path: [tenants, water, volumes, more], value: {template: cache}, level: tenant}
- {path: [tenants, gone, quota, gpus], value: 1, level: platform}
- {path: [nodes, c3], value: {owner_user: erin}, level: platform}
- {path: [volume_templates, shelf], value: {type: bind, source: "/srv/shelf/${TENANT}", target: /mnt/shelf}, level: platform}
