spank_tenancy(8)

# NAME

spank_tenancy - options for jobs, and volumes on nodes, for slurm-tenancy

# SYNOPSIS

In plugstack.conf:

	required spank_tenancy.so [timeout=_SECONDS_] [key=_PATH_]

# DESCRIPTION

Where jobs are submitted, the plugin adds three options to *sbatch*, *salloc*
and *srun*; *job_submit_tenancy*(8) judges them. On a compute node it mounts a
job's volumes before the job starts, in a mount namespace of the job's own, and
removes them when the job ends.

A node reads no policy. The controller attaches a signed mount plan to the job,
and the node believes nothing else. A job with no plan runs as it would without
the plugin.

Volumes need *PrologFlags=Alloc*, without *RunInJob*, in slurm.conf, and the
controller's tenancy.key on every node. Restart slurmd after adding the plugin.

For *sbcast* and ssh sessions to reach volumes, slurm.conf also needs
*PrologFlags=Contain*, and *JobContainerType=job_container/tenancy* or, from Slurm
25.11, *NamespaceType=namespace/tenancy*. With that line, slurmd does not start
without this plugin.

# OPTIONS

*--spec*=_NAME_
	Takes the job's resources from a spec. See *stenant specs*.

*--tenant-priority*=_1..9_
	Greater runs sooner. *stenant me* shows the highest that you may ask for.

*--borrow*=*yes*|*no*
	Whether the job may run past its tenant's guarantee, and be preempted there.
	Left out, batch jobs that can be requeued do. See the guide _lending.md_.

*--volume*=_NAME_[,_VARIABLE_=_VALUE_...]
	Mounts a volume of the job's tenant. See *stenant volumes*. It may be
	repeated; of two with one name, the later counts. A job can have 32 volumes,
	and 8192 bytes of these options.

Each holds for one job, or one component of a heterogeneous job. A job that a
job submits inherits none. Given to *srun* inside a job they change nothing, and
it says so.

In the *spank_environment* of *slurmrestd*, write *TENANCY_SPEC=*_NAME_,
*TENANCY_PRIORITY=*_LEVEL_ and *TENANCY_VOLUMES=*_VOLUMES_, with newlines
between volumes. Slurm 22.05 has no such field, and *scrontab* drops the
options; such jobs get their *always* volumes.

# ENVIRONMENT

A variable that a volume sets, such as *TMPDIR*, replaces the one that the job
was submitted with. If the job's script sets it anew, its steps get the script's.
A job that the script submits does not inherit a volume's value. The plugin notes
which is which in variables whose names begin with *SLURM_TENANCY\_*.

# ARGUMENTS

*timeout*=_SECONDS_
	How long a job's mounts may take on a node, together: 1 to 3600, and 20 if
	left out. It is cut to two seconds less than Slurm's limit on a prolog.

*key*=_PATH_
	The node's key. If left out, tenancy.key beside slurm.conf; on a configless
	node, in the configuration directory that slurm-tenancy was built for.

# DIAGNOSTICS

A mount that fails ends the job, and drains no node. The reason goes to the
job's output and to slurmd's log:

	tenancy: on node n1, volume data: /srv/tenants/water does not exist.

Clean-up goes on in the background, and writes to the system log, as
*tenancy-node*, what it had to leave.

A node is drained only if a job has volumes and the plugin cannot run
tenancy-node, or that cannot make the job's directory in /run.

# FILES

_tenancy.key_
	32 to 4096 bytes, owned by SlurmUser or root, with no access for group or
	others. *stenant init* makes it. A node also accepts plans signed with
	_tenancy.key.new_ or any _tenancy.key.old\*_.

_/run/tenancy-volumes_
	The state of jobs that have volumes. It is a private mount.

_/var/spool/tenancy-volumes/sources_
	Where this node has made scratch directories. When slurmd starts, those of
	jobs that have ended are removed.

_LIBEXECDIR/slurm-tenancy/tenancy-node_
	The program that mounts and cleans up for the plugin.

# SEE ALSO

*stenant*(1), *tenancy.yaml*(5), *job_submit_tenancy*(8), *spank*(8), and
volumes.md and security.md in the documentation directory.
