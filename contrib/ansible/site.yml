# ansible-playbook -i INVENTORY site.yml -e slurm_tenancy_policy=PATH. See docs/ansible.md.
- name: Install slurm-tenancy
  hosts: all
  become: true
  any_errors_fatal: true
  roles: [slurm_tenancy]
