tenancy.yaml(5)

# NAME

tenancy.yaml - the multi-tenant policy of a Slurm cluster

# DESCRIPTION

The policy says who may use what, for how long, at which priority and with
which storage. *job_submit_tenancy*(8) enforces it, and *stenant*(1) checks,
explains and applies it. Only *version* and *tenants* are required:

```
version: 1
tenants:
  water:
    members: ["@water"]
    limits: {per_job: {gpus: 4}, max_time: 1d}
```

A policy with any fault is not used at all; *stenant check* lists the faults. An
unknown key and a key given twice are faults. A user or group that does not
exist is only a warning.

# FILES

_tenancy.yaml_ stands beside _slurm.conf_. The files _tenancy.d/\*.yaml_ (or
_.yml_) beside it are read after it, in the order of their names. They take the
same keys: they add entries to maps such as *tenants* and *specs*, and append to
*rules*. A name or a setting given in two files is a fault, except *version*.

_tenancy.d/stenant-overlay.yaml_ is written by *stenant* alone. It holds
delegated changes, which are laid over the other files; see _members.md_.

Hidden files and leftovers such as _water.yaml~_ or _water.yaml.dpkg-old_ are
passed over, and any other file draws a warning. An empty file is a fault, since
it may be half saved; one that holds only comments is not.

Files are UTF-8, or UTF-16 that begins with a byte order mark, with any line
ends. Anchors, aliases and merge keys (*<<*) work within a file. Top-level keys
that begin with *x-* are not read, and are a place for anchors.

# VALUES

A value means what its key says, with or without quotes: a user can be called
*no*, and *1:30* is a time. YAML needs quotes around a value that begins with
*@*, *>* or *\**. A single item can stand for a list of one.

Times
	*90m*, *12h*, *1d12h*, *12 hours*, *2w*, and the spellings of *sbatch*(1):
	*90* (minutes), *1:30* (minutes and seconds), *12:00:00*, *2-0*. They are
	rounded up to a minute.

Sizes
	*512M*, *16G*, *16GB*, *16 GiB*, *1.5T*: all powers of 1024, as in Slurm. A
	bare number is MiB.

Counts
	Whole decimal numbers. Zero allows none. Like a time or a size, a count in a
	limit can be *unlimited*, which lifts a less specific one.

Dates
	*2027-06-30*, or *2027-06-30 18:00*, in the policy's *timezone*; or with an
	offset, as *2027-06-30T18:00Z*. *until* with a day includes that day, and may be
	*never*. The year comes first: *03/04/2027* is a fault. An *until* that has passed is a warning.

Flags
	*true* or *false*; also *yes*, *no*, *on* and *off*.

Names
	Up to 64 letters, digits, *.*, *\_* and *-*, not beginning with *.* or *-*.
	Tenants, projects and QOS are taken in lower case, as Slurm takes them.

Users and groups
	A user's name, or *"@*_group_*"* for all who have it as a primary or a
	secondary group. These may also hold *@*, *$*, *+*, a backslash and letters
	beyond ASCII, and a group's name spaces.

Resources
	A map with the keys *cpus*, *memory*, *nodes*, *gpus*, *gpus:*_type_,
	*gres/*_name_ and *gres/*_name_*:*_type_. Slurm takes the letters "gres"
	inside a name or type for a prefix, so such a resource can have only a
	limit without a type, and cannot be in a spec.

# TOP-LEVEL KEYS

*version*
	*1*.

*mode*
	*enforce* (the default) or *warn*. In *warn*, a refusal becomes a warning, no
	limit narrows a job, and *stenant apply* makes accounts but sets no limits.
	Specs, defaults, priorities and the changes of rules still act, and access to
	volumes is never relaxed.

*outsiders*
	What becomes of users and accounts that the policy does not name: *refuse*
	(the default), or *allow* under *defaults* and the site's rules.

*default_account*
	Where a job that names no account goes when its user is a member of one
	tenant: to that *tenant* (the default), or with *slurm* to their default
	account in Slurm, if the policy lets them use it. *stenant import* writes
	*slurm*.

*admins*
	Users and groups who administer the platform, besides root.

*exempt*
	Users and groups whose jobs skip rules, limits and *always* volumes. The
	default is *[root]*.

*admins_read_output*
	With *true*, a tenant's administrators can read the output of its jobs
	whatever the file's mode. By default they read only what their own Unix
	rights allow. A tenant can have this key too, which wins. The overlay cannot
	set it.

*contact*
	Where to get help. It ends every refusal.

*priority_step*
	What each level of *--tenant-priority* above 1 adds to Slurm's priority,
	across tenants too. The default is 1000.

*defaults*
	See *LIMITS*.

*qos*, *specs*, *rules*, *tenants*
	See below.

*timezone*
	The zone of days, months and quarters, such as *Europe/Berlin*; the
	controller's by default.

*on_change*
	A program that gets each audited event as JSON on standard input.

*allocation_types*, *clusters*, *lending*, *nodes*, *prices*
	See *ALLOCATIONS*, *CLUSTERS*, *LENDING*, *NODES* and *PRICES*.

*volume_templates*, *volume_roots*
	See *VOLUMES*.

# LIMITS

Limits have the same keys wherever they stand. The most specific setting of each
key wins: that of the member, then the role, the tenant, its departments
and *defaults*; in *per_job* and *per_user*, resource by resource. A partition's
limits, with its entry for the role laid over them, are a further ceiling.

*per_job*
	Resources: the most that one job may hold, over all its nodes and components.

*per_user*
	Resources, *running_jobs* and *queued_jobs*: the most that one user may have
	at a time, in all of the tenant's accounts; *nodes* holds in each. Slurm enforces
	it after *stenant apply*. A partition cannot have it.

*max_time*
	The longest time limit.

*default_time*
	The time limit of a job that gives none. Without it, such a job gets its
	partition's default, but no more than *max_time*.

*max_priority*
	The highest *--tenant-priority*, 1 to 9; greater runs sooner. Without it,
	nobody can go above *default_priority*.

*default_priority*
	The priority of a job that gives none; 1 by default.

*kinds*
	A list of *batch* (sbatch, scrontab) and *interactive* (srun, salloc).

*qos*, *specs*
	Lists of those that jobs may use. Left out, they allow all; empty, none.
	*stenant apply* gives a tenant, role or member the QOS that it lists.

*default_qos*
	The QOS of a job that gives none, after *stenant apply*. A partition cannot
	have it.

*require_spec*
	With *true*, every job must name a spec.

*borrow*
	Whether a job that gives no *--borrow* may run past its guarantee, and be
	preempted. Left out, batch jobs that can be requeued may. A partition's wins.

*recycle*
	A list of entries. Any one ends a running job once all its conditions hold:
	*running_for* (a time), and *idle_for* (a time) with any of *cpu_below*,
	*memory_below* and *gpu_below* (percentages). An entry is for interactive
	jobs unless it has *kinds*. The guide _recycling.md_ has the details.

*recycle_notice*
	How long before that the job's user is told.

# QOS

*qos* maps names to QOS. *stenant apply* makes each, and keeps the settings that
are written. They hold for jobs under it, be it the job's own QOS or its
partition's. Where both set a key, the partition's wins, unless the job's has
*OverPartQOS*. Who has a QOS is said by *limits.qos*. The guide _qos.md_ has the
details.

*max_time*, *per_job*
	As in *LIMITS*, in place of those of the member, the role, the tenant and
	*defaults*. A partition's limits are still a further ceiling.

*per_user*
	As in *LIMITS*, for a user's jobs under this QOS in any account.

*priority*, *usage_factor*
	Its priority, and what its jobs' use is multiplied by in fair share.

*preemptible*, *preempts*
	With *true*, its jobs give way to others; and a list of the QOS whose jobs
	give way to its own, in place of the preemptible ones.

*outside_quota*
	With *true*, its jobs may pass a quota, a *per_user* limit or a budget.
	Without it, a job is refused if its QOS would let it past one.

*slurm*
	See *SLURM'S OWN SETTINGS*.

# SLURM'S OWN SETTINGS

A QOS, a tenant, a project, a member and the top level (for the account root)
may have a key *slurm*. It maps names from *sacctmgr*(1) to values, which
*stenant apply* keeps. A limit on a resource has that in its name, as in
*GrpTRESMins:gres/gpu: 6000*. *unlimited* clears a limit. Where another key of
the policy gives the same setting, that one wins.

All take *Priority*, *MinPrioThresh*, *GrpJobs*, *GrpJobsAccrue*,
*GrpSubmitJobs*, *GrpWall*, *MaxWall*, *GrpTRES:*, *GrpTRESMins:*,
*GrpTRESRunMins:*, *MaxTRES:*, *MaxTRESPerNode:* and *MaxTRESMins:*; but a
member takes neither *GrpJobs* nor *GrpSubmitJobs*.

An account or member also takes *Fairshare* (a number, or *parent*), *MaxJobs*,
*MaxJobsAccrue*, *MaxSubmitJobs* and *MaxTRESRunMins:*.

A QOS also takes *MaxJobsPA*, *MaxJobsPU*, *MaxJobsAccruePA*, *MaxJobsAccruePU*,
*MaxSubmitJobsPA*, *MaxSubmitJobsPU*, *MaxTRESPA:*, *MaxTRESPU:*,
*MaxTRESRunMinsPA:*, *MaxTRESRunMinsPU:*, *MinTRES:*, *GraceTime*,
*PreemptExemptTime*, *PreemptMode*, *Flags*, *UsageFactor*, *UsageThreshold* and
*LimitFactor*. Its times are read as any other, so write seconds like *30s*.

# SPECS

*specs* maps names to shapes of job, for *sbatch --spec=*_name_.

Resources
	What the job gets on each of its *nodes*, of which there is 1 by default.

*description*
	Shown by *stenant specs*.

*kinds*
	The kinds of job that may use it.

*enabled*
	With *false*, no new job may use it.

# TENANTS

*tenants* maps names to tenants. Each is the Slurm account of its name.

*title*
	Its name for people.

*id*
	A UUID. If left out it is made from the name, the same in every release.

*group*
	Its Unix group.

*parent*
	The account above it; *root* by default. If that is a tenant, it is this
	one's department, from which it inherits *limits*, *partitions*, *rules* and
	*suspended*. See the guide _departments.md_.

*department*
	With *true*, its administrators may take on tenants below it although there is none yet.

*fairshare*
	Its shares in Slurm's fair share.

*admins_read_output*
	As at the top level, for this tenant.

*suspended*
	With *true* it gets no new jobs, and everything is kept.

*retired*
	With *true* it gets no new jobs and has no members, and its history is kept. See the guide _tenants.md_.

*quota*
	Resources, *running_jobs*, *queued_jobs* and *members*: the most for the
	whole tenant and all below it. After *stenant apply* a job over it waits; one
	that could never fit is refused.

*guarantee*
	*gpus* or *gpus:*_type_, *cpus* and *nodes*: what it, with all below it, can
	always have. See *LENDING*.

*limits*
	Limits for all its members.

*roles*
	A map from any names to limits. *member* and *admin* need no entry; *admin*
	also manages the tenant. *guest*, if present, is whoever Slurm lets use the
	account without being in *members*.

*members*
	A list of users and groups, who get the role *member*; or a map from each to
	a role, or to a map with *role*, *limits*, *email*, *until* (a date) and
	*service_account* (a flag). A user's own entry wins over a group's, and of two groups the first
	listed.

*partitions*
	The partitions that it may use; if left out, its department's or all. A list,
	or a map from each to its *limits* and *roles*. *roles* lists those that may use the partition
	(all if left out), or maps them to limits.

*projects*
	A map from names to projects, each the Slurm account of its name below the
	tenant. With projects, jobs are charged to them and not to the tenant itself:
	with no *--account*, to the *default* one if the user may use it, else to the
	first that they may. A project takes *title*, *members* (a list; all of the
	tenant's if left out), *default* and *retired* (flags), *quota* and *fairshare*; see
	also *ALLOCATIONS*.

*rules*
	Its own rules, which run after the site's and its departments'.

*volumes*, *prices*
	See *VOLUMES* and *PRICES*.

# RULES

*rules* is a list. Rules run in order, before the limits are checked.

*name*
	Shown in refusals and by *stenant explain*.

*when*, *unless*
	A map from fields to values, which must all match; or a list of such maps, of
	which one must. A value is a literal, a shell pattern, a comparison such as
	*">=4h"*, *unset*, or a list of these.

*set*, *add*
	A map from fields to what to write there, or to add.

*refuse*, *warn*
	A message. Here and in *set* and *add*, *${*_FIELD_*}* is a field's value, and
	*${*_FIELD_*:lower}* the same in lower case.

*applies_to*
	*all* (the default), *submissions* or *updates*. A rule for updates can only refuse.

*from*, *until*
	The dates between which it holds.

The fields are *user*, *uid*, *tenant*, *role*, *account*, *spec*, *kind*,
*priority*, *partition*, *qos*, *default_qos*, *reservation*, *name*, *comment*, *mail_user*,
*wckey*, *workdir*, *output*, *submit_host*, *array*, *nodelist*, *exclude*,
*constraint*, *licenses*, *licenses/*_name_, *time*, *exclusive*, *nodes*,
*tasks*, *cpus*, *cpus_per_node*, *cpus_per_task*, *cpus_per_gpu*, *gpus*,
*gpus_per_node*, *gpu_type*, *gpus:*_type_, *gres/*_name_, *memory* (on each
node), *memory_per_cpu*, *memory_per_gpu*, *memory_option*, *requeue*,
*tasks_per_node*, *threads_per_core*, *constraint_as_typed*, *arguments*,
*argument_count*, *argument_bytes* and *changed*. The guide _rules.md_ describes
each, and _from-lua.md_ has recipes.

# VOLUMES

*volume_templates* maps names to templates, which the platform's administrators
write. *volume_roots* lists the directories below which a delegated template may
have its sources. The guide _volumes.md_ and *spank_tenancy*(8) have the
details. A template takes:

*type*
	*scratch*, *bind*, *tmpfs*, *projection* or *nfs*.

*title*, *description*
	For people.

*tenants*
	Who may use it; all if left out.

*source*, *sources*
	A directory on the node, or _host_*:*_path_ for *nfs*; several for a
	*projection*.

*target*
	Where the job sees it.

*size*
	The most that a *scratch*, *tmpfs* or *projection* holds.

*options*, *read_only*
	How it is mounted.

*create*
	Makes a missing source, with *owner*, *group* and *mode* (in octal).

*env*
	Environment variables for the job.

*metered_as*
	The kind of storage.

*variables*
	A map from each name to its *title*, *description*, *set_by* (*user* or
	*tenant*), *required* and *default*, and to what it allows: *choices*, paths
	*under* some directories, or a size up to *max*.

A tenant's *volumes* maps the names for *--volume* to a *template*, the *values*
of its *set_by: tenant* variables, the *roles* that may mount it (all but
*guest* if left out), and *always* (every job gets it).

# ALLOCATIONS

A service unit (SU) is an hour of Slurm's billing unit. The guide
_allocations.md_ has the details. A project takes:

*allocation*
	*coop* (renewed each quarter, with a high-priority account _name_*-hi*),
	*grant* (one amount, which expires) or *condo* (not metered).

*su_per_quarter* or *gpu_hours_per_quarter*
	A coop's amount.

*carry_over*
	The most that goes on into a coop's next quarter, as a percentage of its amount.

*su* or *gpu_hours*, *starts*, *lasts*
	A grant's amount, its first day (the day it is applied by default), and
	its term if that is not its type's.

*per_member*
	A map with *su* or *gpu_hours*: the most that each member may spend of it.

*warn_at*
	Percentages of the budget at which the hook and *stenant me* warn; *[75%, 90%]* by default.

*when_spent*
	*stop* (the default), or *borrow*: jobs go on as borrowers. That needs *lending*.

*allocation_types* says for *coop*, *grant* and *condo* which *partitions* and
*qos* each may use. *coop* also takes *high_priority*, with its own *partitions*
and a *boost* in levels (10 by default). *grant* also takes *lasts*, such as
*1y* (the default), *6 months* or *90d*.

# CLUSTERS

*clusters* maps the names of the clusters that share this policy and one
slurmdbd to their *title*, *region* and *zone* (labels) and *owner* (the one
tenant that may use it). Leave it out on a site with one cluster.

A tenant's *clusters* lists those that it is on: by default those that it owns,
else all that have no owner. A project's *cluster* names the one that it is on.

# LENDING

A *guarantee* needs *lending*. The guide _lending.md_ has the details. It takes:

*partitions*
	Guarantees hold on their nodes, and what is idle there is lent.

*cluster*
	Their cluster. It is needed if *clusters* has several.

*protected_for*
	A job that borrows runs at least this long; 0 by default.

*notice*
	The time from the signal to a preempted job's end; 0 by default.

Guarantees name GPUs all by type or all without, and 32 resources at most.

# NODES

*nodes* maps Slurm host lists to what follows. A node with no owner is shared.
The guide _nodes.md_ has the details.

*owner*, *owner_user*
	The only tenant, or the only user, whose jobs run there.

*tags*
	A map of keys and values, for *--constraint=*_key_*=*_value_.

*gpu_sharing*
	With *true*, shard and mps jobs may run there.

*cluster*
	Their cluster, if the policy has several.

# PRICES

Without *prices*, no cost is shown anywhere. It takes:

*currency*
	What the prices are in, such as *USD*.

*per_hour*
	Resources, each with its price for an hour; *memory* by the GiB. *gpus* is for
	the types that have no price of their own.

*per_month*
	The prices of *users* and *service_accounts*, and under *storage* of a GiB of
	each kind that templates name in *metered_as*.

*borrowed*, *qos*
	Factors on *per_hour*, from 0 to 1000: one for jobs that borrow, and a map with one
	for each QOS. Those that apply multiply.

A tenant's *prices* takes all but *currency*. Price by price, the nearest wins: its own, its
departments', then these.

The top-level key *measure_storage* names a program that prints the bytes in the
directory that it is given, in place of *du*(1).

# BOUNDS

A policy is refused if its files together are larger than 64 MiB, if they would
be with their aliases written out, if lists and maps nest deeper than 32, or if
reading it would take more than 1 GiB of memory. A
text holds at most 4096 bytes, a map of resources 256 entries and a list of
rules 10000. Tenants nest to 1000 levels. The first 10000 faults are shown. After a fault in the YAML syntax,
only the other files' syntax is checked.

# SEE ALSO

*stenant*(1), *job_submit_tenancy*(8), *spank_tenancy*(8), *slurm.conf*(5)
