## tenant

*stenant tenant add* _NAME_ *--reason* _TEXT_ [_OPTION_...]++
*stenant tenant remove* _NAME_ *--reason* _TEXT_

Takes on a tenant, or retires one, through the overlay (see *overlay*). Only that
tenant reaches Slurm. It is for the platform's administrators, and for a
department's below it. A retired tenant takes no jobs and has no members, and its
history stays. See the guide _tenants.md_.

*--parent* _TENANT_, *--title* _TEXT_
	Its department, and its name for people.

*--department*
	Its administrators may take on tenants below it.

*--admin* _USER_, *--email* _ADDRESS_, *--member* _USER_
	Its administrators, the address of the first, and its other members.

*--group* _GROUP_
	Its Unix group. Only root may give one.

*--quota* _RESOURCE_=_N_, *--guarantee* _RESOURCE_=_N_
	Such as *gpus=8*. Each may be given several times.

*--project* _NAME_
	A first project. With a budget it is _NAME_-main if left out.

*--allocation*, *--su*, *--gpu-hours*, *--per-member*, *--lasts*
	That project's budget; see *project*.

*--dry-run* and *--json* are as for *member*.
