## overlay

*stenant overlay* [*--json*]++
*stenant overlay set* _KEY_... _VALUE_ *--reason* _TEXT_++
*stenant overlay remove*|*drop* _KEY_... *--reason* _TEXT_

Lists or changes _tenancy.d/stenant-overlay.yaml_, the changes that are laid over
the written policy. The keys lead down to one value, as in *tenants water quota
gpus*, and _VALUE_ is YAML. *remove* hides a written entry. *drop* takes back the
changes at and below the keys, and works for root on a faulty policy too.

The platform's administrators may change specs, clusters, nodes, volume templates
within the policy's _volume_roots_, and a tenant's quota, guarantee, roles, limits,
members, volumes and _suspended_. A tenant's administrators may change its members, add
volumes, and tighten its limits. Members, quotas and nodes' owners reach Slurm at
once, or are listed as waiting until a *tick* has brought them there.

With *--until* _WHEN_, as for *member*, a *set* or *remove* ends by itself, and what held before
holds again.

With *--digest*, from *check --json* or *overlay --json*, the change is refused
if the policy has changed since. *--dry-run* and *--json* are as for *member*.
