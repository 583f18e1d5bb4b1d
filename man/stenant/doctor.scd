## doctor

*stenant doctor* [*--json*]

Checks that Slurm is set up so that the policy really holds, and gives the fix
for each gap. It changes nothing. Run it as root on the controller, after an
installation and after each upgrade of Slurm. It reads this host's files alone:
on a node, it checks that node's plugins, _plugstack.conf_ and key.

A finding is *ok*, *advice* (the policy holds, but look at this), *gap*, or
*unchecked* (it could not be found out here). The exit status is 1 if there is a
gap, else 2 if anything is unchecked, else 0. A check is left out if the policy
has no use for it, or if it depends on one that failed.

*policy*, *permissions*
	The policy has no faults, and not every user can write to it. Warn mode is
	advice.

*controller*, *plugins*, *job_submit*
	slurmctld answers. Both plugins are in PluginDir, and were built for the Slurm
	that is installed there. JobSubmitPlugins has _tenancy_ last, both in
	_slurm.conf_ and in the running slurmctld.

*in_force*
	The policy on disk is the one that slurmctld uses.

*spank*, *prolog*, *key*
	_plugstack.conf_ has the plugin. For a policy with volumes it is _required_,
	PrologFlags has Alloc and not RunInJob, and the key is sound. The key's id is
	printed, to compare between hosts.

*namespace*, *bare*
	Advice: the namespace plugin is on, so that sbcast and ssh reach volumes. No
	tick has found a node without the SPANK plugin.

*dynamic*
	If MaxNodeCount lets dynamic nodes in, they arrive drained.

*priority*
	PriorityType is priority/multifactor, unless the policy has only one priority.

*slurmdbd*, *enforce*, *tres*
	slurmdbd answers, AccountingStorageEnforce has _limits_, and
	AccountingStorageTRES has the policy's resources. Having no slurmdbd is a gap
	if the policy has quotas, _per_user_ limits, fair shares or projects.

*waiting*
	No accepted change has yet to reach Slurm.

*applied*, *coordinators*, *safe*, *tick*
	*plan* has no changes, and nobody is a coordinator of a tenant's account. For
	metered projects, AccountingStorageEnforce has _safe_, and *tick* is running.

*qos*
	No QOS would take a tenant's jobs past a quota, a *per_user* limit or a budget,
	for such jobs are refused. It is a gap for a partition's QOS or a default one,
	and advice for one that jobs must ask for.

*names*
	Advice: the cluster has each partition, QOS, GRES and GPU type that the policy
	names.

*privacy*
	Advice: PrivateData, in _slurm.conf_ and in _slurmdbd.conf_, hides tenants'
	accounts, jobs, reservations, usage and users from each other.

With *--json* it prints _healthy_, which is true when the exit status is 0, and
_checks_, a list of _check_, _result_, _text_ and _fix_.
