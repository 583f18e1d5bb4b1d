## usage

*stenant usage* [*--period* _NAME_ | *--from* _DAY_ [*--to* _DAY_]] [*--by* _WHAT_]
\[*--cost*] [_FILTER_...] [*--json* | *--csv*]

Shows what was used in a period, beside the period before it, with the trend. A
period that is not over stands beside as many days of the one before. Days are
those of the policy's *timezone*. Jobs count as allocated, up to the present
minute.

*--period* _NAME_
	*today*, *yesterday*, *week*, *month* (the default), *quarter*, *year*; the
	last four also as *last-week* and so on; the last days, such as *30d*; or
	such as *2026-09-01*, *2026-09*, *2026-Q3* and *2026*.

*--from* _DAY_, *--to* _DAY_
	The first and the last day, at most 3660 in all.

*--by* _WHAT_
	*category* (the default), *tenant*, *project*, *user*, *cluster*,
	*partition*, *day*, *week* or *month*.

*--cost*
	Cost instead of usage. It needs *prices* in the policy. The JSON has both.

*--tenant*, *--project*, *--user*, *--cluster*, *--partition*, *--category* _NAME_
	Only that one. The categories are *jobs*, *run_time*, *cpus*, *memory*,
	*gpus*, *gpus:*_TYPE_, *gres/*_NAME_, *nodes*, *billing*, *users*,
	*service_accounts* and *storage/*_NAME_.

A member sees their own usage, their tenant's totals and those of the projects
open to them; a tenant's administrator sees all of the tenant.
