## specs

*stenant specs* [*--user* _USER_] [*--all*] [*--json*]

Lists the specs that the user may give to *--spec*, in which tenants and for
which kinds of job. CPUs, memory and GRES are for each node. A spec is left out
if it is disabled, not among the user's *specs*, or over their limits or quota;
*--all* shows those too. A partition's limits and site rules depend on the rest
of the job: ask *explain*.
