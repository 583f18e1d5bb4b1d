## restore FILE [--keep-overlay] [--reason TEXT]

Puts back the books and the overlay from a file of *backup* or a daily copy; or
the books alone from a plain copy of _books.db_. It changes nothing if the file
is damaged, is of another cluster or a later release, or has an overlay that the
policy refuses. It is audited as *books.restore*.

What it replaces is kept as a backup, whose name it prints. The audit trail goes
on unbroken, as far as it is known. Credits and debits since the backup are taken
back and listed, and usage since is read from slurmdbd again. No balance rises
until the next *apply*.

*--keep-overlay*
	Restore the books alone.

*--new*
	In place of _FILE_: begin new books, where they are lost and there is no
	backup. Credits must be given again, and a grant without *starts* begins
	anew.

*--reason* _TEXT_
	Why, for the audit trail.
