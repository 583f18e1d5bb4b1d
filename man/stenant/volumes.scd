## volumes

*stenant volumes* [*--user* _USER_] [*--json*]

Lists the volumes that you may mount with *--volume*, in each of your tenants:
where each appears, and whether every job gets it. Then the variables that you
may set, with their defaults and allowed values, and the variables that are
built in. See *spank_tenancy*(8).

With *--json*, *volumes* has *name*, *tenant*, *template*, *type*, *title*,
*description*, *target*, *always*, *read_only* and *variables*. A variable has
*name*, *title*, *description*, *set_by*, *required*, *value* (the tenant's, or
the default), *allowed* (in words), *choices*, *under* and *max_mib*.
*builtin_variables* has *name* and *description*.
