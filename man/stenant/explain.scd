## explain

*stenant explain* [*--user* _USER_] [*--facts* _FILE_] [*--at* _WHEN_] [*--json*] *--* [*sbatch*|*srun*|*salloc*] _OPTION_... [_SCRIPT_]

Gives the verdict for a job without submitting it: each reason, the policy line
behind each limit, the rules that fired, and what would be changed in the job.
The exit status is 0 if it would be admitted, 1 if refused, and 2 if the options
cannot be read.

It then asks Slurm, by *sbatch --test-only* or *srun --test-only* run as the
user, and adds Slurm's reason or its estimate of the start. Slurm's answer
decides the verdict. Of the script and the environment, the test gets only the
options. A note says if Slurm was not asked, and why: the controller cannot be
reached; *--policy* or *--facts* names a draft; the user does not exist; the user
is another, and neither root nor the service does the work; or the job has
*--clusters*, an *--exclude* in a file, or, on a cluster with burst buffers,
*--bbf* or a line that begins with #BB or #DW.

Options are read as sbatch reads them: the script's #SBATCH lines, then SBATCH\_
variables, then the command line, with *:* or *hetjob* between components. After
*srun* or *salloc* the job is interactive, and no variables are read. Not read
are #PBS and #BSUB lines, node lists in files, and the options of other SPANK
plugins.

It asks the controller for the nodes, the partitions and the user's
associations. Where that fails, or takes over four seconds, it says so and judges
the job by what it says: *--exclusive*, for one, then counts for nothing.

*--user* _USER_
	For another user. One who does not exist on this host counts as in no group.

*--facts* _FILE_
	Takes the nodes and partitions from a copy of _tenancy/facts.json_ in
	StateSaveLocation, and asks no controller.

*--at* _WHEN_
	By the policy as it is at the start of that day, or at that time. Slurm is not asked, and
	balances are today's.

In the JSON, *job* has times in minutes and sizes in MiB, and *components* ends
with the first that the policy refuses. *slurm* is null if Slurm was not asked.
Otherwise it has *takes*; *reasons*, for a refusal or for a wait with no end in
sight; and the estimate as *start*, *nodes* and *partition*, which may be null.
