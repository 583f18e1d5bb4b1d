## test

*stenant test* [*--facts* _FILE_] [*--at* _WHEN_] [*--json*] _FILE_

Runs a YAML list of assertions about the policy, and prints TAP. It needs no
Slurm and no real users, and reads no SBATCH\_ variables. The exit status is 1 if
a test fails or the policy is faulty, and 2 if the list is faulty or empty; then
no test runs. The file has the limits of a policy file.

```
- name: developers get three GPUs at most
  user: bob
  groups: [water]
  sbatch: -N2 --gres=gpu:2
  expect: refused
  rule: per_job
```

*user*, *groups*
	Who submits, and which groups they are in. *user* is required.

*sbatch*, *srun* or *salloc*
	The options, as a line with a shell's quotes or as a list of words.

*script*
	The text of a batch script, for its #SBATCH lines.

*expect*
	Required: _admitted_ (without a word), _warned_ or _refused_.

*says*, *rule*
	Texts that must be in a reason or a warning; and the policy keys or site
	rules that those must come from. For an admitted job, *rule* may name any
	that *explain* lists.

*gets*
	What the job must end up with: _tenant_, _role_, _spec_, _priority_,
	_volumes_ (names, with commas between), or a field of *job* in the JSON of
	*explain*, such as _account_, _partition_, _qos_, _time_, _mem_ or _gres_.
	_unset_ stands for no value. Of a heterogeneous job, the first component.

*default_account*, *default_qos*
	The user's in Slurm's accounting.

*host*, *workdir*
	Where the job is submitted.

*at*
	The day or time of the submission, in place of *--at* or now.

*name*
	The test's line in the output.

Without *--facts*, a job is judged by what it says; see *explain*.
