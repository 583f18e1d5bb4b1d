## audit [FILTER...]

Shows who changed what, when and why, oldest first. Root and SlurmUser read the
books on the controller. Others ask the service, which gives the newest 100000
events: all for the platform's administrators, and a tenant's for its own.

*--tenant* _NAME_, *--account* _NAME_, *--user* _NAME_
	Only events about these.

*--actor* _NAME_
	Only changes made by this person, through sudo too.

*--event* _NAME_
	Only such events: *member.add*, or with *member* all of its kinds.

*--since* _TIME_, *--until* _TIME_
	A date (2026-09-01), a local time ('2026-09-01 14:30'), or so long ago (7d).
	A date after *--until* includes that day.

*--last* _N_
	Only the newest _N_.
