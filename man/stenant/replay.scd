## replay

*stenant replay* *--policy* _CANDIDATE_ [*--against* _FILE_] [*--json*] [*--since* _WHEN_] [*--until* _WHEN_] [_SACCT-FILE_]

Judges past jobs by a candidate policy, beside the one in force: how many would
be refused, changed or warned, by rule, field, tenant and user, each with a job
as an example. The tables show the 20 that are hit hardest, the JSON all. A
policy in warn mode is judged as if it were enforced. Jobs that cannot be judged
are counted by reason. The exit status is 0 however many are refused.

*--against* _FILE_
	The policy to compare with, in place of _tenancy.yaml_ beside _slurm.conf_.

*--since* _WHEN_, *--until* _WHEN_
	Without a file, the jobs come from slurmdbd: this cluster's of the last 30
	days, or between two local dates (2026-10-01, 2026-10-01T08:00) or ages (7d).

_SACCT-FILE_, or *-* for standard input, is the output of *sacct -P* with its
heading. It needs no Slurm. Columns may come in any order, with any separator;
steps are passed over, and so are empty rows, lines over 1 MiB, and up to 99
lines above the heading. JobID, User, Account,
Partition, Timelimit, and ReqTRES or AllocTRES are required. QOS, Group, JobName,
Comment, AdminComment, SubmitLine, WorkDir, Constraints, Reservation and WCKey are
used if present. A value may hold line breaks, and the separator; a job whose row
can then be read in several ways is counted as not judged.

Slurm records a job's totals, and not its options. So a replay differs from the
plugin in these ways:

- A job asks for exactly its ReqTRES, or for its AllocTRES where it was given
  more on as many nodes. The shapes of today's nodes play no part.
- Partition, QOS and time limit count as asked for, though they may have been
  Slurm's defaults. An unlimited time counts as none given.
- An account that the policy lacks counts as the user's default one, unless
  SubmitLine shows that it was typed.
- Kind, spec and priority come from the plugin's stamp in AdminComment, else the
  kind from SubmitLine, else the job is batch.
- Users are in the groups that they are in today, and in the job's Group.
- Each array task and each heterogeneous component counts as a job.
- Like sacct, slurmdbd leaves out jobs that were never eligible, such as held ones.
- Volumes, balances and waiting for a quota are not judged.
