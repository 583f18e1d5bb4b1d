## jobs

*stenant jobs* [*--past*] [*--limit* _N_] [_FILTER_...] [*--json* | *--csv*]++
*stenant jobs* _JOB_ [*--cluster* _NAME_]++
*stenant jobs output* _JOB_ [*--lines* _N_] [*--errors*]++
*stenant jobs stop*|*start*|*cancel* _JOB_ [*--reason* _TEXT_]

Lists the caller's jobs and those of the tenants that they administer, with each
one's state and spec, and why it waits. *--past* adds those that ended in the
last 7 days. The filters are *--tenant*, *--project*, *--user*, *--cluster*,
*--partition*, *--node* and *--state*. The limit is 1000 if left out.

For one _JOB_ it also shows what *watch* measured over its run and, once it has ended, a size
that would have done.

The rest is for jobs of this cluster only, and by default with their owner's rights.

*output*
	Prints the last 100 lines of a batch job's output, 1 MiB at most. The
	controller must see the file. For anyone but the owner it must not be a link.
	A tenant's administrator reads it with their own Unix rights, unless the
	policy has _admins_read_output_. *--errors* prints its standard error instead.

*stop*
	Ends a running job and holds it in the queue, or holds one that waits. A job
	that Slurm cannot requeue, such as an interactive one, is cancelled.

*start*
	Releases a held job, or requeues one that has ended and that the controller
	still has (MinJobAge). It runs from its beginning, after Slurm's usual pause
	of two minutes for a requeued job. The output of its last run is first renamed to _FILE.1_, or the next free number.

*cancel*
	Ends a job, or takes it out of the queue.

These three are audited as *job.stop*, *job.start* and *job.cancel*.
