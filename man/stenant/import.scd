## import

*stenant import* [*--json*]

Prints a policy for this cluster's present accounts, users, shares, QOS and limits,
under which jobs fare as they did. Comments at its top name each setting that a policy cannot express; those stay
in force in Slurm. It changes nothing, and needs root or SlurmUser. The exit
status is 1 if *plan* would show changes for the printed policy.

With *--json* it prints _policy_ and _not_expressed_.
