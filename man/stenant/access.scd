## access

*stenant access* [*--json*] *login* [_TENANT_...] | *compute* | *controller*

Prints rules for *pam_access*(8), with its option _nodefgroup_. All let in root
and the policy's _admins_. *login* also lets in the members of the named tenants
and of those below them, or of all tenants. On compute nodes, let users with a
job in through pam_slurm_adopt.

A name that pam_access would misread is left out and reported, and the exit
status is 1. With *--json* it prints _rules_, _users_, _groups_ and _omitted_.
