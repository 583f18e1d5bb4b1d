# By name, since dpkg-buildpackage builds in this folder.
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules debian/source \
	debian/libtenancy-dev.install debian/libtenancy1.install \
	debian/slurm-tenancy.install debian/slurm-tenancy.prerm \
	debian/slurm-tenancy-controller.install debian/slurm-tenancy-controller.prerm \
	debian/slurm-tenancy-namespace.install debian/slurm-tenancy-namespace.prerm \
	debian/slurm-tenancy-service.install debian/slurm-tenancy-service.prerm
