## project

*stenant project add* _TENANT_ _NAME_ *--reason* _TEXT_ [_OPTION_...]++
*stenant project remove* _TENANT_ _NAME_ *--reason* _TEXT_

Makes a project with its budget, or retires one, as *tenant* does a tenant.

*--title* _TEXT_
	Its name for people.

*--member* _USER_
	One who may use it; all of the tenant's members if left out.

*--default*
	It takes the jobs that name no project.

*--quota* _RESOURCE_=_N_
	The most that its jobs may hold.

*--su* _N_, *--gpu-hours* _N_
	Its budget; for a coop, each quarter's.

*--allocation* _TYPE_
	*grant*, *coop* or *condo*; *grant* if there is an amount.

*--per-member* _N_
	What each member may spend of it.

*--lasts* _TERM_
	How long a grant lasts, such as *6 months*.

*--dry-run* and *--json* are as for *member*.
