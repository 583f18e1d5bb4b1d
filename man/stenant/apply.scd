## apply --reason TEXT [--prune]

Records the policy as accepted, makes the changes that *plan* shows, audits each,
and works out the balances. It leaves alone what the policy does not name. A
second *apply* waits for the first. If it is killed, or slurmdbd is away, the
changes show as waiting, and the next *tick* makes them.

An *apply* that adds users to accounts more than 1000 times, and by more than a
quarter of what Slurm has, goes in batches and shows its progress on standard
error. All accounts and limits come before the first of those users, and
removals last. If it is interrupted, the batches that are done stay, and the
next *apply* or *tick* carries on.

It exits with 1 if a removal was refused, if *on_change* failed, or if Slurm is
set up so that a limit would not hold; it then prints the fix. It exits with 2 if
the changes have to wait.

*--reason* _TEXT_
	Why, for the audit trail: at most 1000 bytes.

*--prune*
	Also remove the tenants, projects and associations that have left the
	policy, unless they have jobs. Without it they stay, and a former member's
	association takes no new jobs.
