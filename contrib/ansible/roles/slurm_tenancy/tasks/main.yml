- name: Tell what this host is for
  ansible.builtin.set_fact:
    slurm_tenancy_is_controller: "{{ inventory_hostname in slurm_tenancy_controllers }}"
    slurm_tenancy_is_first: "{{ inventory_hostname == slurm_tenancy_controllers[0] }}"
    slurm_tenancy_is_node: "{{ inventory_hostname in slurm_tenancy_nodes }}"

- name: Install the packages
  ansible.builtin.import_tasks: packages.yml

- name: Put the policy in place
  ansible.builtin.import_tasks: policy.yml
  when: slurm_tenancy_is_controller or not slurm_tenancy_is_node

- name: Hand out the keys
  ansible.builtin.import_tasks: keys.yml

- name: Turn the plugins on
  ansible.builtin.import_tasks: slurm.yml
  when: slurm_tenancy_edits_slurm

- name: Restart what has changed
  ansible.builtin.meta: flush_handlers

- name: Apply the policy
  ansible.builtin.import_tasks: apply.yml
  when: slurm_tenancy_accounting

- name: Start the units
  ansible.builtin.import_tasks: units.yml

- name: Restart what has changed since
  ansible.builtin.meta: flush_handlers

- name: See that the policy holds
  ansible.builtin.command: stenant doctor
  register: slurm_tenancy_doctor
  until: slurm_tenancy_doctor.rc == 0
  retries: 3
  changed_when: false
  when: slurm_tenancy_is_first and not ansible_check_mode
