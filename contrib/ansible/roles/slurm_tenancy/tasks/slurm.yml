# A configless host has no slurm.conf, and gets both files from the controller.
- name: Look for slurm.conf
  ansible.builtin.stat:
    path: "{{ slurm_tenancy_conf_dir }}/slurm.conf"
  register: slurm_tenancy_conf

- name: Edit Slurm's files
  when: slurm_tenancy_conf.stat.exists
  block:
    - name: Ask for Slurm's release
      ansible.builtin.command: sinfo --version
      register: slurm_tenancy_slurm
      check_mode: false
      changed_when: false

    # A line that is there already may have arguments.
    - name: Look for the SPANK plugin in plugstack.conf
      ansible.builtin.command:
        argv: [grep, -Eqs, '^\s*required\s+\S*spank_tenancy\.so', "{{ slurm_tenancy_conf_dir }}/plugstack.conf"]
      register: slurm_tenancy_listed
      check_mode: false
      changed_when: false
      failed_when: false

    - name: Add it there
      ansible.builtin.lineinfile:
        path: "{{ slurm_tenancy_conf_dir }}/plugstack.conf"
        regexp: '^\s*optional\s+\S*spank_tenancy\.so'
        line: required spank_tenancy.so
        create: true
        mode: "0644"
      notify: Restart Slurm
      when: slurm_tenancy_listed.rc != 0

    - name: Name the other plugins in slurm.conf
      ansible.builtin.include_tasks: words.yml
      vars:
        is_late: "{{ slurm_tenancy_slurm.stdout.split()[-1] is version('25.11', '>=') }}"
        wanted:
          JobSubmitPlugins: {last: [tenancy]}
          PrologFlags: {last: "{{ ['Alloc'] + (['Contain'] if slurm_tenancy_namespace else []) }}"}
          AccountingStorageTRES: {last: "{{ slurm_tenancy_tres }}"}
          JobContainerType: {first: "{{ ['job_container/tenancy'] if slurm_tenancy_namespace and not is_late else [] }}"}
          NamespaceType: {first: "{{ ['namespace/tenancy'] if slurm_tenancy_namespace and is_late else [] }}"}
