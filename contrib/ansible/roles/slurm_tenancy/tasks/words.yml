# Adds words to settings of slurm.conf that are lists, and keeps those that they have.
# wanted: {KEY: {first: [WORD], last: [WORD]}}
- name: Read those settings, in slurm.conf and in the files beside it
  ansible.builtin.command:
    argv:
      - grep
      - -riE
      - --include=*.conf
      - '^\s*({{ wanted | join("|") }})\s*='
      - "{{ slurm_tenancy_conf_dir }}"
  register: slurm_tenancy_lines
  check_mode: false
  changed_when: false
  failed_when: slurm_tenancy_lines.rc > 1

- name: Add the words that they lack
  vars:
    # The line is changed in the file that has it, which slurm.conf may include.
    found: >-
      {{ slurm_tenancy_lines.stdout_lines | select('search', '(?i)^[^:]*:\s*' ~ item.key ~ '\s*=') | list }}
    line: "{{ found | last | default(slurm_tenancy_conf_dir ~ '/slurm.conf:=') }}"
    has: >-
      {{ (line.split(':', 1)[1].split('=', 1)[1].split('#')[0] | replace('"', '') | trim).split(',')
         | reject('search', '(?i)(^|/)none$|^$') | list }}
    lacks: >-
      {{ (item.value.first | default([]) + item.value.last | default([]))
         | map('lower') | difference(has | map('lower')) }}
    words: >-
      {{ (item.value.first | default([]) + has + item.value.last | default([])) | unique }}
  ansible.builtin.lineinfile:
    path: "{{ line.split(':', 1)[0] }}"
    regexp: '(?i)^\s*{{ item.key }}\s*='
    line: "{{ item.key }}={{ words | join(',') }}"
  loop: "{{ wanted | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  notify: Restart Slurm
  when: lacks | length > 0
