# Groups of the inventory. Every other host of the play is a login host. The first controller is the
# one that applies the policy.
slurm_tenancy_controllers: "{{ groups['slurm_controllers'] }}"
slurm_tenancy_nodes: "{{ groups['slurm_nodes'] | default([]) }}"

# On the control machine: tenancy.yaml, with any tenancy.d beside it.
slurm_tenancy_policy: tenancy.yaml
slurm_tenancy_reason: applied by Ansible

# On the control machine: a directory with one build's .deb or .rpm files. Empty: the hosts'
# repositories have them.
slurm_tenancy_packages: ""
# True lets dnf install RPM files that are not signed.
slurm_tenancy_unsigned: false

# The service on the controllers, and `stenant watch` on the nodes.
slurm_tenancy_service: true
slurm_tenancy_serve_options: --listen 0.0.0.0:6825
# Volumes for sbcast and ssh. It adds Contain to PrologFlags.
slurm_tenancy_namespace: false

# Accounts and quotas. They need slurmdbd.
slurm_tenancy_accounting: true
# Each GRES that a quota names, such as gres/gpu, for AccountingStorageTRES.
slurm_tenancy_tres: []
# Adds associations,limits,qos,safe to AccountingStorageEnforce, once the accounts are made. Slurm
# then refuses users who have none.
slurm_tenancy_enforce: false

# False where another role writes slurm.conf and plugstack.conf.
slurm_tenancy_edits_slurm: true
slurm_tenancy_conf_dir: /etc/slurm
slurm_tenancy_slurm_user: slurm
