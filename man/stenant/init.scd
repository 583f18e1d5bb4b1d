## init

*stenant init* [*--names* _HOST_,...]

Creates what is missing of _tenancy.yaml_, _tenancy.key_, _tenancy-tls.key_ and
_tenancy-tls.crt_, and prints the lines to put in _slurm.conf_ and
_plugstack.conf_. It never replaces a file, and edits none of Slurm's. Run it as
root on the controller.

The starter policy has no tenant, is in warn mode and allows outsiders, so it
changes nothing for any job. The key signs the plans for volumes. It belongs to
SlurmUser, with mode 0600, and every node needs a copy.

The last two are the key and certificate of *serve*, and are made only where there
is a _slurm.conf_. The certificate lasts ten years, and is for _localhost_ and each
SlurmctldHost. Every host that asks the service needs a copy of it.

*--names* _HOST_,...
	Further names or addresses for the certificate.
