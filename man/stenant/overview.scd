## overview

*stenant overview* [*--by* *cluster*|*region*|*zone*|*tenant*] [*--cluster* _NAME_] [*--json* | *--csv*]

Shows CPUs, memory, GPUs and other generic resources: the total, how much of it
is on nodes that are down or drained, how much is allocated, and how much is
really used, which comes from *stenant watch*. Then nodes up and down, and
running and pending jobs. It leaves out other tenants' nodes and jobs.

By *tenant*, it shows each tenant's jobs, what they hold, and its quota. A
department's figures include those below it.
