# For promtool test rules. Of each kind of series there is one that is well, and one that is not.
rule_files: [../../contrib/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="stenant", instance="good"}', values: 1x400}
      - {series: 'up{job="stenant", instance="bad"}', values: 0x400}
      - {series: 'tenancy_source_up{instance="good"}', values: 1x400}
      - {series: 'tenancy_source_up{instance="bad"}', values: 0x400}
      - {series: 'tenancy_plugin_ready{instance="good"}', values: 1x400}
      - {series: 'tenancy_plugin_ready{instance="bad"}', values: 0x400}
      - {series: 'tenancy_plugin_status_timestamp_seconds{instance="good"}', values: 0+60x400}
      - {series: 'tenancy_plugin_status_timestamp_seconds{instance="bad"}', values: 0x400}
      - {series: 'tenancy_plugin_trouble{instance="good"}', values: 0x400}
      - {series: 'tenancy_plugin_trouble{instance="bad"}', values: 1x400}
      - {series: 'tenancy_policy_current{instance="good"}', values: 1x389 0x10}
      - {series: 'tenancy_policy_current{instance="bad"}', values: 0x400}
      - {series: 'tenancy_balances_timestamp_seconds{instance="good"}', values: 0+60x400}
      - {series: 'tenancy_balances_timestamp_seconds{instance="bad"}', values: 0x400}
      - {series: 'tenancy_refusals_total{instance="good"}', values: 0+5x400}
      - {series: 'tenancy_refusals_total{instance="bad"}', values: 0+10x400}
      - {series: 'tenancy_tenant_quota{instance="good", resource="gpus"}', values: 4x400}
      - {series: 'tenancy_tenant_in_use{instance="good", resource="gpus"}', values: 4x400}
      - {series: 'tenancy_tenant_jobs{instance="good", state="pending"}', values: 0x400}
      - {series: 'tenancy_tenant_quota{instance="bad", resource="gpus"}', values: 4x400}
      - {series: 'tenancy_tenant_in_use{instance="bad", resource="gpus"}', values: 4x400}
      - {series: 'tenancy_tenant_jobs{instance="bad", state="pending"}', values: 1x400}
      - {series: 'tenancy_allocation_active{instance="good"}', values: 1x400}
      - {series: 'tenancy_allocation_granted_su{instance="good"}', values: 100x400}
      - {series: 'tenancy_allocation_left_su{instance="good"}', values: 11x400}
      - {series: 'tenancy_allocation_end_timestamp_seconds{instance="good", kind="coop"}', values: 86400x400}
      - {series: 'tenancy_allocation_active{instance="bad"}', values: 1x400}
      - {series: 'tenancy_allocation_granted_su{instance="bad"}', values: 100x400}
      - {series: 'tenancy_allocation_left_su{instance="bad"}', values: 9x400}
      - {series: 'tenancy_allocation_end_timestamp_seconds{instance="bad", kind="grant"}', values: 86400x400}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 392m
        exp_samples:
          - {labels: '{alertname="TenancyServiceDown", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancySourceDown", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyPluginNotReady", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyPluginSilent", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyPluginTrouble", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyEditNotInForce", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyTickLate", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyManyRefusals", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyQuotaFull", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyAllocationLow", instance="bad"}', value: 1}
          - {labels: '{alertname="TenancyGrantExpiring", instance="bad"}', value: 1}
