## waste

*stenant waste* [*--period* _NAME_ | *--from* _DAY_ [*--to* _DAY_]] [*--tenant* _NAME_]
\[*--user* _NAME_] [*--sort* _WHAT_] [*--limit* _N_] [*--json* | *--csv*]

Ranks tenants, users and jobs by the hours of GPUs, CPUs and memory that they held and did not
use, with their cost. It needs *watch* on the nodes, and the service; what they did not measure is
shown as unmeasured. Periods are as for *usage*.

*--sort* _WHAT_
	*gpus*, *cpus*, *memory* or *cost*. The default is *cost*, or *gpus* without prices.

*--limit* _N_
	So many of each; 10 by default.
