## slurm-conf [--partitions]

Prints the lines that slurm.conf lacks for the policy, with comments on where
they go, or says that it needs none. For guarantees these are the preemption,
the licences and the partitions that the guide _lending.md_ describes; run
*apply* first, which makes their QOS. It exits with 1, and prints no line, where
the site's own set-up conflicts. It changes nothing. Run it on the controller.

*--partitions*
	Print only the partitions for lending, and all of them, for a file that the
	end of slurm.conf includes. Those that only unfinished jobs still need are
	among them, since Slurm ends a job whose partition has gone.
