# Running jobs go on.
- name: Restart slurmctld
  listen: Restart Slurm
  ansible.builtin.systemd:
    name: slurmctld
    state: restarted
  when: slurm_tenancy_is_controller

- name: Restart slurmd
  listen: Restart Slurm
  ansible.builtin.systemd:
    name: slurmd
    state: restarted
  when: slurm_tenancy_is_node

- name: Restart the service
  ansible.builtin.systemd:
    name: stenant-serve
    state: restarted
