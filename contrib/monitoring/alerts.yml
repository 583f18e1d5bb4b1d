# Alert rules for Prometheus: name this file in rule_files. They expect the job to be called stenant.
groups:
  - name: slurm-tenancy
    rules:
      - alert: TenancyServiceDown
        expr: up{job="stenant"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Prometheus cannot scrape stenant serve on {{ $labels.instance }}.
          description: Start it, or renew the token. Jobs are still admitted; none is recycled.

      - alert: TenancySourceDown
        expr: tenancy_source_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The service on {{ $labels.instance }} cannot read from the {{ $labels.source }}.
          description: Run 'stenant doctor' on the controller.

      - alert: TenancyPluginNotReady
        expr: tenancy_plugin_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The plugin on {{ $labels.instance }} lacks a policy, its users or the nodes.
          description: Users' jobs may be refused. Run 'stenant doctor' on the controller.

      - alert: TenancyPluginSilent
        expr: time() - tenancy_plugin_status_timestamp_seconds > 300
        labels: {severity: critical}
        annotations:
          summary: The plugin on {{ $labels.instance }} has been silent for {{ $value | humanizeDuration }}.
          description: slurmctld is down, runs without the plugin, or cannot write to StateSaveLocation.

      - alert: TenancyPluginTrouble
        expr: tenancy_plugin_trouble == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The plugin on {{ $labels.instance }} cannot renew its {{ $labels.part }}.
          description: Run 'stenant doctor' on the controller.

      - alert: TenancyEditNotInForce
        expr: tenancy_policy_current == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The policy in force on {{ $labels.instance }} is not the one in the files.
          description: Mend what 'stenant check' lists.

      - alert: TenancyTickLate
        expr: time() - tenancy_balances_timestamp_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: The balances on {{ $labels.instance }} are {{ $value | humanizeDuration }} old.
          description: See 'systemctl status stenant-tick', and whether slurmdbd answers.

      - alert: TenancyManyRefusals
        expr: increase(tenancy_refusals_total[15m]) > 100
        labels: {severity: info}
        annotations:
          summary: Rule {{ $labels.rule }} refused over 100 jobs of {{ or $labels.tenant "no tenant" }} in 15 minutes.
          description: slurmctld's log has each refusal.

      - alert: TenancyQuotaFull
        expr: >-
          tenancy_tenant_in_use{resource!~"members|nodes"} >= (tenancy_tenant_quota > 0)
          and ignoring (resource, state) tenancy_tenant_jobs{state="pending"} > 0
        for: 6h
        labels: {severity: info}
        annotations:
          summary: Tenant {{ $labels.tenant }} has used all its {{ $labels.resource }} for 6 hours, and jobs wait.
          description: See 'stenant jobs --tenant {{ $labels.tenant }} --state pending'.

      - alert: TenancyAllocationLow
        expr: >-
          (tenancy_allocation_left_su / tenancy_allocation_granted_su
          or tenancy_allocation_left_gpu_seconds / tenancy_allocation_granted_gpu_seconds) < 0.1
          and tenancy_allocation_active == 1
        labels: {severity: info}
        annotations:
          summary: Project {{ $labels.project }} has {{ $value | humanizePercentage }} of its allocation left.
          description: Its jobs wait once it is spent. 'stenant credit' adds to it.

      - alert: TenancyGrantExpiring
        expr: >-
          tenancy_allocation_end_timestamp_seconds{kind="grant"} - time() < 14 * 86400
          and ignoring (kind) tenancy_allocation_active == 1
        labels: {severity: info}
        annotations:
          summary: The grant of project {{ $labels.project }} expires in {{ $value | humanizeDuration }}.
          description: Its jobs are refused from then on.
