# EXIT STATUS

*0*
	Yes: the policy is good, the job is admitted, the work is done.

*1*
	No: a faulty policy, a refused job, a failed check.

*2*
	Wrong usage, or the verb could not run.

While the policy's files have a fault, each verb but *check* and *apply* names it,
and works from the policy in force.

# ENVIRONMENT

*SLURM_CONF*
	The path of _slurm.conf_. The policy is looked for beside it.

# SEE ALSO

*tenancy.yaml*(5), *job_submit_tenancy*(8), *spank_tenancy*(8)
