stenant(1)

# NAME

stenant - check, explain and apply a multi-tenant policy for Slurm

# SYNOPSIS

*stenant* _VERB_ [_OPTION_...] [_ARGUMENT_...]

# DESCRIPTION

*stenant* works with the policy that *job_submit_tenancy*(8) enforces. The
policy is described in *tenancy.yaml*(5).

# OPTIONS

*--policy* _FILE_
	The policy to read, in place of _tenancy.yaml_ beside _slurm.conf_.

*--json*
	Print JSON. Every verb that prints data takes it.

*--help*
	Print the verb's options.

# VERBS
