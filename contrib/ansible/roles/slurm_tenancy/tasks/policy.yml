- name: Check the policy, and then copy it
  vars:
    source: "{{ lookup('ansible.builtin.first_found', slurm_tenancy_policy) }}"
    # The overlay is the host's own: stenant writes it.
    parts: >-
      {{ query('ansible.builtin.fileglob', source | dirname ~ '/tenancy.d/*.y*ml')
         | reject('search', '/stenant-overlay[.]yaml$') | sort }}
  block:
    - name: Check it beside the files of tenancy.d that only this host has
      check_mode: false
      block:
        - name: Make a place for that
          ansible.builtin.shell: |
            set -e
            trial=$(mktemp -d)
            mkdir "$trial/tenancy.d"
            own={{ (slurm_tenancy_conf_dir ~ '/tenancy.d') | quote }}
            if [ -d "$own" ]; then cp -RL "$own/." "$trial/tenancy.d"; fi
            echo "$trial"
          register: slurm_tenancy_trial
          changed_when: false

        - name: Copy the policy there
          ansible.builtin.copy:
            src: "{{ item }}"
            dest: "{{ slurm_tenancy_trial.stdout }}/{{ 'tenancy.yaml' if item == source else 'tenancy.d/' }}"
            mode: "0600"
          loop: "{{ [source] + parts }}"
          changed_when: false

        - name: Run stenant check
          ansible.builtin.command: stenant check tenancy.yaml
          args:
            chdir: "{{ slurm_tenancy_trial.stdout }}"
          changed_when: false
      always:
        - name: Remove that place
          ansible.builtin.file:
            path: "{{ slurm_tenancy_trial.stdout }}"
            state: absent
          changed_when: false
          when: slurm_tenancy_trial is succeeded

    - name: Copy the policy
      ansible.builtin.copy:
        src: "{{ item }}"
        dest: "{{ slurm_tenancy_conf_dir }}/{{ 'tenancy.yaml' if item == source else 'tenancy.d/' }}"
        owner: root
        mode: "0644"
      loop: "{{ parts + [source] }}"
