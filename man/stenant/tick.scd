## tick [--since DAY]

Does what is due: finishes the changes that wait, keeps the day's copy of the
books or restores lost ones, copies usage from slurmdbd, renews and expires allocations,
moves Slurm's limits to the balances, follows groups whose members changed and dates that have come,
closes last month's invoices,
keeps waiting jobs off the nodes that are closed to them, opens new dynamic nodes, and
gives *on_change* the events that it has not had. It prints what it did, if
anything. Edits to the policy wait for *apply*.

_stenant-tick.timer_ runs it twice a minute on the controller. Run twice, late or
after a crash, it grants nothing twice and misses nothing. With a faulty policy
it works from the one in force, names the fault, and exits with 1.

It also sums usage by day for the reports; new books begin with last month. Once
a day it measures metered volumes, in a process of its own that carries on if it
takes over 20 seconds, and exits with 1 if one cannot be measured.

*--since* _DAY_
	Meter again from that day, and measure storage again. Past days keep their
	prices.
