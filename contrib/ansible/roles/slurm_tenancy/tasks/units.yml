- name: Say where the service listens
  ansible.builtin.lineinfile:
    path: /etc/default/stenant
    regexp: ^SERVE_OPTIONS=
    line: SERVE_OPTIONS={{ slurm_tenancy_serve_options }}
    create: true
    mode: "0644"
  notify: Restart the service
  when: slurm_tenancy_is_controller and slurm_tenancy_service

- name: Enable and start the units
  ansible.builtin.systemd:
    name: "{{ item.key }}"
    enabled: true
    state: started
  loop: "{{ units | dict2items | selectattr('value') | list }}"
  vars:
    units:
      stenant-tick.timer: "{{ slurm_tenancy_is_first }}"
      stenant-serve.service: "{{ slurm_tenancy_is_controller and slurm_tenancy_service }}"
      stenant-watch.service: "{{ slurm_tenancy_is_node and slurm_tenancy_service }}"
