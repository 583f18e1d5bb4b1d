# With 1, a limit does not hold yet: a later task sees to that, or the last one says why not.
- name: Run stenant apply on the first controller
  ansible.builtin.command:
    argv: [stenant, apply, --json, --reason, "{{ slurm_tenancy_reason }}"]
  register: slurm_tenancy_applied
  until: slurm_tenancy_applied.rc <= 1
  retries: 3
  failed_when: slurm_tenancy_applied.rc > 1
  changed_when: >-
    slurm_tenancy_applied.rc <= 1 and (slurm_tenancy_applied.stdout | from_json).changes
    | selectattr('status', 'eq', 'done') | list | length > 0
  when: slurm_tenancy_is_first

- name: Have Slurm enforce the accounts
  ansible.builtin.include_tasks: words.yml
  vars:
    wanted:
      AccountingStorageEnforce: {last: [associations, limits, qos, safe]}
  when: slurm_tenancy_enforce and slurm_tenancy_edits_slurm and slurm_tenancy_conf.stat.exists
