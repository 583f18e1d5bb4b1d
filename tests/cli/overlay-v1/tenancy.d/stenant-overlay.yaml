# As the first release wrote it. Every later one must read it.
version: 1
changes:
- {path: [tenants, water, members, u-gina], value: {role: admin, email: gina@example.org}, level: platform, by: root, time: '2026-12-25T11:00:00Z'}
- {path: [tenants, water, members, u-bob], remove: true, level: tenant, by: u-gina, time: '2026-12-25T11:01:00Z'}
- {path: [tenants, water, limits, per_job, gpus], value: 2, level: tenant, by: u-gina, time: '2026-12-25T11:02:00Z'}
- {path: [nodes, n2], value: {owner_user: u-gina}, level: platform, by: root, time: '2026-12-25T11:03:00Z'}
