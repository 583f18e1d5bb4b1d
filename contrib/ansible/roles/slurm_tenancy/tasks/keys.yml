- name: Make the keys and the certificate that are missing
  ansible.builtin.command: stenant init
  register: slurm_tenancy_init
  changed_when: "'Created' in slurm_tenancy_init.stdout"
  when: slurm_tenancy_is_first

# They pass through the control machine's memory, and not its disk.
- name: Read them
  ansible.builtin.slurp:
    src: "{{ slurm_tenancy_conf_dir }}/{{ item.name }}"
  delegate_to: "{{ slurm_tenancy_controllers[0] }}"
  run_once: true
  no_log: true
  register: slurm_tenancy_keys
  loop:
    - {name: tenancy.key, mode: "0600", for_nodes: true}
    - {name: tenancy-tls.key, mode: "0600"}
    - {name: tenancy-tls.crt, mode: "0644", for_all: true}

- name: Copy them to the hosts that need them
  ansible.builtin.copy:
    content: "{{ item.content | b64decode }}"
    dest: "{{ slurm_tenancy_conf_dir }}/{{ item.item.name }}"
    owner: "{{ slurm_tenancy_slurm_user if item.item.mode == '0600' else 'root' }}"
    mode: "{{ item.item.mode }}"
  no_log: true
  loop: "{{ slurm_tenancy_keys.results }}"
  when: >-
    slurm_tenancy_is_controller or item.item.for_all is defined
    or (slurm_tenancy_is_node and item.item.for_nodes is defined)
