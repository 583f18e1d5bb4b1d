## check

*stenant check* [*--live*] [_FILE_]++
*stenant check --schema*

Reads a policy, with the files of _tenancy.d_ beside it, and prints each fault
as _file_:_line_:_column_: _message_ on standard error. It needs no Slurm. The
exit status is 1 if there is a fault, and 2 if a file cannot be read. A file of
_tenancy.d_ stands for the policy that it belongs to.

A policy with no fault is also checked for users and groups that this host does
not know, rules that can never fire, limits that another always hides and specs
that nobody can use. These are warnings, and leave the exit status at 0.

With *--json* it prints an object with *file*, *ok*, *digest* (of the files;
null after a fault), *faults* and *warnings*. Each of the last two is a list of
objects with *file*, *line*, *column* and *message*.

*--live*
	Also warn of partitions, GPU types, QOS and other resources that the cluster
	lacks.

*--schema*
	Print the JSON Schema of a policy, for editors.
