## backup FILE [--reason TEXT]

Writes the books and the overlay to _FILE_, which only its owner can read, and
prints nothing. It may run while the cluster does, and needs neither slurmdbd
nor a sound policy. The file is checked before it takes its name. It replaces an
earlier backup, and no other file. It is audited as *books.backup*.

Run it on the controller, as root or as SlurmUser. Each day's first *tick* keeps
such a file in _StateSaveLocation/tenancy-copies_ by itself.

*--reason* _TEXT_
	Why, for the audit trail.
