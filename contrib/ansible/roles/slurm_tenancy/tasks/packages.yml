- name: Choose the packages
  ansible.builtin.set_fact:
    slurm_tenancy_names: >-
      {{ ['libtenancy1' if ansible_facts.pkg_mgr == 'apt' else 'slurm-tenancy-libs', 'slurm-tenancy']
         + (['slurm-tenancy-controller'] if slurm_tenancy_is_controller else [])
         + (['slurm-tenancy-service'] if slurm_tenancy_is_controller and slurm_tenancy_service else [])
         + (['slurm-tenancy-namespace'] if slurm_tenancy_is_node and slurm_tenancy_namespace else []) }}
    slurm_tenancy_cache: /var/cache/slurm-tenancy

- name: Install them from the repositories
  ansible.builtin.package:
    name: "{{ slurm_tenancy_names }}"
  notify: Restart Slurm
  when: not slurm_tenancy_packages

- name: Install them from files
  when: slurm_tenancy_packages | length > 0
  vars:
    files: >-
      {{ query('ansible.builtin.fileglob', slurm_tenancy_packages ~ '/*')
         | select('search', '/(' ~ slurm_tenancy_names | join('|') ~ ')(_.*[.]deb|-[0-9].*[.]rpm)$')
         | reject('search', '[.]src[.]rpm$') | sort }}
    copies: "{{ files | map('basename') | map('regex_replace', '^', slurm_tenancy_cache ~ '/') | list }}"
  block:
    - name: See that there is one file for each
      ansible.builtin.assert:
        that: files | length == slurm_tenancy_names | length
        fail_msg: "{{ slurm_tenancy_packages }} must have one file for each of {{ slurm_tenancy_names }}"
        quiet: true

    - name: Copy the files
      ansible.builtin.copy:
        src: "{{ item }}"
        dest: "{{ slurm_tenancy_cache }}/"
        mode: "0644"
      loop: "{{ files }}"

    # They need each other, and the apt module takes one file at a time.
    - name: Install the Debian packages
      ansible.builtin.command:
        argv: "{{ ['apt-get', 'install', '-y', '--no-remove'] + copies }}"
      environment: {DEBIAN_FRONTEND: noninteractive, LC_ALL: C}
      register: slurm_tenancy_apt
      changed_when: "'Setting up' in slurm_tenancy_apt.stdout"
      notify: Restart Slurm
      when: ansible_facts.pkg_mgr == 'apt'

    - name: Install the RPMs
      ansible.builtin.dnf:
        name: "{{ copies }}"
        disable_gpg_check: "{{ slurm_tenancy_unsigned }}"
      notify: Restart Slurm
      when: ansible_facts.pkg_mgr != 'apt'
