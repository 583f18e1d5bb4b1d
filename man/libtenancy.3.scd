libtenancy(3)

# NAME

libtenancy - load a tenancy policy, and ask what it says to a job

# SYNOPSIS

```
#include <tenancy.h>

tenancy_t *tenancy_open(const char *path);
const char *tenancy_open_fault(const tenancy_t *tenancy, size_t index);
void tenancy_close(tenancy_t *tenancy);

tenancy_answer_t *tenancy_judge(const tenancy_t *tenancy,
        const char *user, const char *const *groups,
        const char *const *options);
enum tenancy_result tenancy_answer_result(const tenancy_answer_t *answer);
const char *tenancy_answer_message(const tenancy_answer_t *answer,
        size_t index);
const char *tenancy_answer_account(const tenancy_answer_t *answer);
void tenancy_answer_free(tenancy_answer_t *answer);
```

Link with *-ltenancy*.

# DESCRIPTION

*tenancy_open*() reads the policy at _path_, with the _tenancy.d_ beside it. A
faulty or unreadable policy gives a handle too. *tenancy_open_fault*() returns
its faults as _file:line:column: message_, for each _index_ from 0, and then
NULL; a good policy has none. A handle never changes, so many threads may use it.
It has the policy as it was when it was opened, so open it anew to follow *from* and *until*.

*tenancy_judge*() gives the verdict for the job that _user_, who is in _groups_,
would submit with sbatch's _options_. Both lists end with NULL, or are NULL. If
the first option is _srun_ or _salloc_, the job is interactive. It runs the code
of the plugin, but asks neither Slurm nor the name service, and reads no script
and no environment: the job is judged by what it says, and the plugin may refuse
one that would hold more on real nodes.

*tenancy_answer_result*() returns one of:

*TENANCY_RESULT_ADMITTED*
	Any messages are warnings. *tenancy_answer_account*() returns the account
	that the job is charged to, or NULL if that is left to Slurm.

*TENANCY_RESULT_REFUSED*
	The messages give the reasons.

*TENANCY_RESULT_INVALID*
	The policy has faults, or sbatch would not take the options. The message
	says which.

*tenancy_answer_message*() returns a line for each _index_ from 0, and then NULL.
The wording may change between releases.

Texts last as long as their handle. An answer may outlive its policy.
*tenancy_close*() and *tenancy_answer_free*() take NULL.

# RETURN VALUE

*tenancy_open*() and *tenancy_judge*() return NULL only when memory runs out. No
function prints anything or ends the process.

# EXAMPLE

```
tenancy_t *policy = tenancy_open("/etc/slurm/tenancy.yaml");
const char *groups[] = {"water", NULL};
const char *options[] = {"--gpus=6", "--time=12:00:00", NULL};
tenancy_answer_t *answer =
        policy ? tenancy_judge(policy, "bob", groups, options) : NULL;
const char *line;

for (size_t i = 0; answer && (line = tenancy_answer_message(answer, i)); i++)
        puts(line);
tenancy_answer_free(answer);
tenancy_close(policy);
```

# VERSIONS

These functions have the symbol version TENANCY_1, and keep working in every
later release. Names under TENANCY_PRIVATE are for the plugins and *stenant* of
the same release alone.

# SEE ALSO

*stenant*(1), *tenancy.yaml*(5), *job_submit_tenancy*(8)
