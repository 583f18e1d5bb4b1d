## watch

*stenant watch* [*--interval* _SECONDS_] [*--cgroup-root* _DIR_] [*--once*]

Sends the CPU, memory and GPU use of this node's jobs to the service (see
*serve*), for reports and recycling; the systemd unit is _stenant-watch.service_.
Run it as root on every node. The node is *SLURMD_NODENAME*, else the one that
_slurm.conf_ has on this host, else the host's short name. It reads _slurm.conf_ when it starts, and no policy. While the service is
down it keeps trying.

Use comes from the job's cgroup, of version 2 or 1, else from _/proc_. GPUs and
their driver's version come from _libnvidia-ml.so.1_, if the node has it. Work that
_/proc_ ties to no job is reported as _strays_, and keeps every job that it may
belong to from counting as idle.

*--interval* _SECONDS_
	From 1 to 600. Otherwise the service chooses: 30, or less if the policy recycles
	after less than three minutes.

*--cgroup-root* _DIR_
	In place of _/sys/fs/cgroup_.

*--once*, *--json*
	Print one sample as JSON, and send nothing.
