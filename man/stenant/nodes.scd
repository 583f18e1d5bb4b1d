## nodes

*stenant nodes* [_NODE_] [*--cluster* _NAME_] [*--gpu* _MODEL_] [*--partition* _NAME_]
\[*--tag* _KEY=VALUE_] [*--owner* _NAME_] [*--json* | *--csv*]

Lists the shared nodes and those of the caller's tenants: state; CPUs, memory and
GPUs in total, allocated and really used; GPU memory in use; how many jobs run
there and ended there in the last 24 hours; owner and tags. Jobs count only if
*stenant jobs* would show them.

With a _NODE_, it also lists its latest 100 jobs, running and past.
