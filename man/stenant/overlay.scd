## overlay

*stenant overlay* [*--json* | *--yaml*]++
*stenant overlay set* _KEY_... _VALUE_ *--reason* _TEXT_++
*stenant overlay remove*|*drop* _KEY_... *--reason* _TEXT_

Lists or changes _tenancy.d/stenant-overlay.yaml_, the changes that are laid over
the written policy. The keys lead down to one value, as in *tenants water quota
gpus*, and _VALUE_ is YAML. *remove* hides a written entry. *drop* takes back the
changes at and below the keys, and works for root on a faulty policy too.
*--yaml* prints the changes as the written policy would have them.

The platform's administrators may change specs, clusters, nodes, prices, volume templates
within the policy's _volume_roots_, and a tenant's title, parent, quota, guarantee, budgets, prices, roles,
limits, members, volumes, _suspended_ and _retired_. A department's administrators may divide what it has
among the tenants below it. A tenant's administrators may change its members, add
volumes, and tighten its limits. Members, quotas, budgets and nodes' owners reach Slurm at
once, or are listed as waiting until a *tick* has brought them there.

With *--until* _WHEN_, as for *member*, a *set* or *remove* ends by itself, and what held before
holds again.

With *--digest*, from *check --json* or *overlay --json*, the change is refused
if the policy has changed since. *--dry-run* and *--json* are as for *member*.
