## tenants

*stenant tenants* [_TENANT_] [*--json* | *--csv*]

Lists the caller's tenants, or all for the platform's administrators: name, UUID,
administrators with their e-mail, users against the quota, projects, and running
and pending jobs.

With a _TENANT_, it also lists its users (uid, role, e-mail), its projects with
their balances, and the volume templates open to it. A member who is no
administrator sees their own entry and the projects open to them. *--csv* then
prints the users.
