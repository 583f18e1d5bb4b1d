## explain

*stenant explain* [*--user* _USER_] [*--facts* _FILE_] [*--json*] *--* [*sbatch*|*srun*|*salloc*] _OPTION_... [_SCRIPT_]

Gives the verdict for a job without submitting it: each reason, the policy line
behind each limit, the rules that fired, and what would be changed in the job.
The exit status is 0 if it would be admitted, 1 if refused, and 2 if sbatch
itself would not take the options. Slurm may still refuse a job that the policy
admits, as when no node is large enough.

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

In the JSON, *job* has times in minutes and sizes in MiB, and *components* ends
with the first that is refused.
