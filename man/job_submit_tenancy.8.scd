job_submit_tenancy(8)

# NAME

job_submit_tenancy - hold every job to a multi-tenant policy

# SYNOPSIS

In _slurm.conf_:

	JobSubmitPlugins=tenancy

# DESCRIPTION

The plugin runs in *slurmctld*(8). It judges each submission, and each
*scontrol update*, by the policy in *tenancy.yaml*(5). It refuses what can never
run. What cannot run yet, such as a job over its tenant's quota, is held by
Slurm through the limits that *stenant apply* sets.

A job is judged by the most that Slurm could give it. If it can have all that it
asks within its limits, it is narrowed to that: its nodes are bounded, its GPU
type is named, or it is kept off some nodes. Otherwise it is refused, with every
reason. An admitted job prints nothing, unless a rule or warn mode warns.

With other job_submit plugins, list this one last: it cannot judge what a later
plugin changes. It must be built for the exact release of Slurm that loads it.

# RELOADING

A saved edit is in force within 2 seconds. A faulty, empty or half-written
policy changes nothing: the last good one stays in force, also across a restart,
and the log says why. If there has never been a good one, only root's jobs run.

# WHAT IT WRITES INTO A JOB

The account that it checked; the size of a spec; a default time limit; any
narrowing; what rules set; a site factor for the priority; and a signed plan of
its volumes, for *spank_tenancy*(8).

It appends a stamp to AdminComment, after a space:

	tenancy:v=1,role=developer,kind=batch,spec=small,priority=1

_role_ and _spec_ are left out for a job that has none. Later releases may add
fields. _volumes=yes_ follows for a job that has some, _tags_ for what was taken
out of its constraint, and _off_ for the nodes that were added to its exclusions.
Those two have semicolons in place of commas, and *stenant tick* keeps _off_ up to
date while the job waits. A job that borrows may have _signal_, with the number and
Slurm's flags of its *--signal*, and _reclaimed_, with the start of a run that was
preempted and the time at which *stenant* ends it, or 0.

Where GPUs are lent, it gives a job the partitions and the licences of its share:
see the guide _lending.md_. Licences whose names begin with _tenancy-_ or _tenancy._
are its own, and it takes out any that a user gives.

# UPDATES

An update is judged only for what it touches, so a job can be held, released or
shortened after a limit was lowered. An update is never narrowed. These are
refused:

- a move to another tenant, or to any other account if the job has volumes;
- a change of size of a job with *--spec*;
- a change of size, partition or account of a heterogeneous job;
- a change that would make a job count as more against a guarantee;
- several changes at once, if some of them alone would break a limit, since
  Slurm may apply only those.

Updates by root, SlurmUser and the policy's *admins* are not held to limits.

# DIAGNOSTICS

Every refusal and warning is logged by slurmctld, with the user and the policy's
key:

	tenancy: refused job of bob (uid 1002), by per_job: this job asks for ...

*scrontab*, *slurmrestd* and the *scontrol* of Slurm 22.05 show the user only
"Job violates accounting/QOS policy". The log and *stenant explain* have the
reason.

# FILES

_tenancy.yaml_, _tenancy.d/_, _tenancy.key_
	Beside _slurm.conf_, readable by SlurmUser.

_StateSaveLocation/tenancy/_
	The last good policy and facts, and _status.json_, which *stenant doctor*
	reads.

# SEE ALSO

*stenant*(1), *tenancy.yaml*(5), *spank_tenancy*(8)
