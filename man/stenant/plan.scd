## plan [--check] [--prune]

Shows how Slurm's accounting differs from the policy, one line for each change,
or *No changes.* It marks what was changed outside *stenant*, and names the
pending jobs that a change would strand. Changes that were accepted and have yet
to reach Slurm come first, marked *(waiting)*. Notes on standard error name what it
leaves alone. Run it on the controller, as root or SlurmUser.

*--check*
	Exit with 1 if there are changes, removals that wait for *--prune* included.

*--prune*
	Show what *apply --prune* would do.
