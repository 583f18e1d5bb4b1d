galaxy_info:
  role_name: slurm_tenancy
  author: slurm-tenancy maintainers
  description: Installs slurm-tenancy beside a running Slurm, and puts a policy in force.
  license: GPL-2.0-or-later
  min_ansible_version: "2.14"
dependencies: []
