## apply --reason TEXT [--prune]

Makes the changes that *plan* shows, in one transaction, audits each, and ends
with a *tick*. It leaves alone what the policy does not name. A second *apply*
waits for the first; one that was interrupted is finished by the next. Exits with
1 if a removal was refused or *on_change* failed.

*--reason* _TEXT_
	Why, for the audit trail: at most 1000 bytes.

*--prune*
	Also remove the tenants, projects and associations that have left the
	policy, unless they have jobs. Without it they stay, and a former member's
	association takes no new jobs.
