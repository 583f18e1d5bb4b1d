## member

*stenant member add* _TENANT_ _USER_ *--reason* _TEXT_ [*--role* _ROLE_] [*--email* _ADDRESS_] [*--until* _WHEN_]++
*stenant member remove* _TENANT_ _USER_ *--reason* _TEXT_ [*--prune*]

Changes a tenant's members through the overlay (see *overlay*), and their
associations in Slurm with them. It is for the platform's administrators and
the tenant's own; all but root and SlurmUser go through the service.

*add* also changes a member's role or address, which *--email ''* clears. It is refused if the tenant would
go over its _members_ quota, and never changes a user's default account. A
tenant's administrator cannot add one of the platform's.

With *--until* the membership ends by itself: after a day such as *2027-06-30*, at a time, or
such as *14d* from now. *never* takes the end away. If a member with no end is given another role, it is
the role that ends.

*remove* closes the user's associations, and holds their waiting jobs. With *--prune* it removes
them, which is refused while they have jobs. Someone who is a member through a
group must be taken out of that group.

*--dry-run* needs no reason. It shows the values before and after, who is affected, which waiting jobs
would be stranded, and how many of the last 30 days' jobs would have been refused.

With *--json* it prints _changes_ and _notes_ as *plan* does, a dry run's _preview_, the policy's
new _digest_, what the change is _waiting_ for, and _trouble_: null, or what went wrong and is left to the
next *tick*; the exit status is then 2.
