## tick

Does what is due: copies usage from slurmdbd, renews and expires allocations,
moves Slurm's limits to the balances, follows groups whose members changed, and
gives *on_change* the events that it has not had. It prints what it did, if
anything. Edits to the policy wait for *apply*.

_stenant-tick.timer_ runs it every minute on the controller. Run twice, late or
after a crash, it grants nothing twice and misses nothing. With a faulty policy
it still keeps the balances, and exits with 1.
