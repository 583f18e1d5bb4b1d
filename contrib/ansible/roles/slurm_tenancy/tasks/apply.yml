- name: Apply it on the first controller
  when: slurm_tenancy_is_first
  block:
    - name: Ask what has been applied
      ansible.builtin.command: "stenant {{ item }}"
      loop: [check --json, audit --json --event policy.apply --last 1, plan --json]
      register: slurm_tenancy_asked
      until: slurm_tenancy_asked.rc == 0
      retries: 3
      changed_when: false

    # With 1, a limit does not hold yet: a later task sees to that, or the last one says why not.
    - name: Run stenant apply
      vars:
        answers: "{{ slurm_tenancy_asked.results | map(attribute='stdout') | map('from_json') | list }}"
      ansible.builtin.command:
        argv: [stenant, apply, --reason, "{{ slurm_tenancy_reason }}"]
      register: slurm_tenancy_applied
      changed_when: true
      failed_when: slurm_tenancy_applied.rc > 1
      when: >-
        not ansible_check_mode and
        (answers[0].digest not in answers[1].events | map(attribute='details.digest')
         or answers[2].changes | selectattr('status', 'eq', 'due') | list | length > 0)

- name: Have Slurm enforce the accounts
  ansible.builtin.include_tasks: words.yml
  vars:
    wanted:
      AccountingStorageEnforce: {last: [associations, limits, qos, safe]}
  when: slurm_tenancy_enforce and slurm_tenancy_edits_slurm and slurm_tenancy_conf.stat.exists
