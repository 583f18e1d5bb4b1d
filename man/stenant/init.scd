## init

*stenant init*

Creates what is missing of _tenancy.yaml_ and, beside it, _tenancy.key_, and
prints the lines to put in _slurm.conf_ and _plugstack.conf_. It never replaces
a file, and edits none of Slurm's. Run it as root on the controller.

The starter policy has no tenant, is in warn mode and allows outsiders, so it
changes nothing for any job. The key signs the plans for volumes. It belongs to
SlurmUser, with mode 0600, and every node needs a copy.
