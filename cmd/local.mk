# stenant, and the service. What declares no verb and no route is a library, for the unit tests too.
noinst_LIBRARIES = cmd/libstenant.a
bin_PROGRAMS = stenant
stenant_LDADD = cmd/libstenant.a lib/libslurmside.la lib/libtenancy.la $(cmd_libraries)
cmd_libraries = $(SLURM_LIBS) $(JANSSON_LIBS) $(SMARTCOLS_LIBS) $(SQLITE_LIBS) $(UUID_LIBS) \
	$(CRYPTO_LIBS) $(CURL_LIBS) $(MUNGE_LIBS) $(YAML_LIBS) $(GNUTLS_LIBS) -ldl
# Only Slurm calls cmd/client/dbd.c, so the linker must be told to take it from the library.
stenant_LDFLAGS = $(AM_LDFLAGS) $(RPATH) -Wl,--export-dynamic-symbol=slurmdbd_msg_type_2_str \
	-Wl,--export-dynamic-symbol=rpc_num2string -Wl,--undefined=rpc_num2string
AM_CPPFLAGS += $(GNUTLS_CFLAGS) -DCONSOLEDIR='"$(consoledir)"' \
	-DSLURM_BIN_DIR='"$(slurm_prefix)/bin"' -DEXAMPLESDIR='"$(startingpointsdir)"'

# The console offers these to start from.
startingpointsdir = $(pkgdatadir)
startingpoints_DATA = etc/tenancy.d/volume-templates.yaml

# The service is all of stenant_SOURCES, with service_sources in place of handoff.c.
dist_stenant_SOURCES = cmd/serve/handoff.c
if SERVICE
pkglibexec_PROGRAMS += stenant-serve
endif
stenant_serve_SOURCES = $(stenant_SOURCES) $(service_sources)
stenant_serve_LDADD = $(stenant_LDADD) $(SERVICE_LIBS)
stenant_serve_LDFLAGS = $(stenant_LDFLAGS)

cmd_libstenant_a_SOURCES = \
	cmd/api/answers.c \
	cmd/api/call.c \
	cmd/api/credential.c \
	cmd/api/form.c \
	cmd/api/loopback.c \
	cmd/api/query.c \
	cmd/api/remote.c \
	cmd/api/routes.c \
	cmd/api/sack.c \
	cmd/books/backup.c \
	cmd/books/draft.c \
	cmd/books/events.c \
	cmd/books/folder.c \
	cmd/books/form.c \
	cmd/books/hook.c \
	cmd/books/loss.c \
	cmd/books/open.c \
	cmd/books/restore.c \
	cmd/books/schema.c \
	cmd/books/spare.c \
	cmd/books/store.c \
	cmd/client/accounts.c \
	cmd/client/actions.c \
	cmd/client/ask.c \
	cmd/client/cache.c \
	cmd/client/conf.c \
	cmd/client/dbd.c \
	cmd/client/conf_text.c \
	cmd/client/jobs.c \
	cmd/client/nodes.c \
	cmd/client/records.c \
	cmd/client/sack.c \
	cmd/client/settings.c \
	cmd/client/state.c \
	cmd/client/tree.c \
	cmd/client/visitors.c \
	cmd/client/will_run.c \
	cmd/client/write.c \
	cmd/client/write_licenses.c \
	cmd/client/write_qos.c \
	cmd/policy/balances.c \
	cmd/policy/shares.c \
	cmd/meter/category.c \
	cmd/meter/invoice.c \
	cmd/meter/itemise.c \
	cmd/meter/late.c \
	cmd/meter/lent.c \
	cmd/meter/metering.c \
	cmd/meter/revision.c \
	cmd/meter/roster.c \
	cmd/meter/storage.c \
	cmd/meter/sums.c \
	cmd/meter/tally.c \
	cmd/meter/tariff.c \
	cmd/meter/usage.c \
	cmd/policy/job_fields.c \
	cmd/policy/load.c \
	cmd/policy/lookup.c \
	cmd/policy/names.c \
	cmd/policy/quota.c \
	cmd/policy/schema.c \
	cmd/policy/users.c \
	cmd/policy/walk.c \
	cmd/samples/keep.c \
	cmd/samples/readings.c \
	cmd/samples/samples.c \
	cmd/samples/strays.c \
	cmd/session/accepted.c \
	cmd/session/earlier_events.c \
	cmd/session/hold.c \
	cmd/session/intent.c \
	cmd/session/record.c \
	cmd/session/session.c \
	cmd/session/terms.c \
	cmd/sync/budget/balance.c \
	cmd/sync/budget/budget.c \
	cmd/sync/budget/credit.c \
	cmd/sync/budget/notices.c \
	cmd/sync/budget/unknown.c \
	cmd/sync/budget/waiting.c \
	cmd/sync/endings.c \
	cmd/sync/enforcement.c \
	cmd/sync/former.c \
	cmd/sync/moves.c \
	cmd/sync/nodes/bare.c \
	cmd/sync/nodes/follow.c \
	cmd/sync/nodes/handover.c \
	cmd/sync/nodes/ledger.c \
	cmd/sync/nodes/queue.c \
	cmd/sync/nodes/round.c \
	cmd/sync/nodes/survey.c \
	cmd/sync/plan/commit.c \
	cmd/sync/plan/describe.c \
	cmd/sync/plan/earlier.c \
	cmd/sync/plan/counts.c cmd/sync/plan/grants.c cmd/sync/plan/job_limits.c \
	cmd/sync/plan/leavers.c \
	cmd/sync/plan/people.c \
	cmd/sync/plan/plan.c \
	cmd/sync/plan/qos.c \
	cmd/sync/plan/licenses.c \
	cmd/sync/plan/shares.c \
	cmd/sync/pool/layout.c \
	cmd/sync/pool/partitions.c \
	cmd/sync/setup.c \
	cmd/sync/steward/licenses.c \
	cmd/sync/steward/reclaim.c \
	cmd/sync/steward/routes.c \
	cmd/sync/steward/steward.c \
	cmd/sync/steward/victims.c \
	cmd/sync/plan/strand.c \
	cmd/sync/plan/wants.c \
	cmd/sync/qos/clash.c \
	cmd/sync/qos/survey.c \
	cmd/sync/qos/waiting.c \
	cmd/sync/reconcile.c \
	cmd/util/calendar.c \
	cmd/util/child.c \
	cmd/util/failure.c \
	cmd/util/file.c \
	cmd/util/notes.c \
	cmd/util/render.c \
	cmd/util/scratch.c \
	cmd/util/stamp.c \
	cmd/util/tres.c \
	cmd/util/values.c \
	cmd/util/yaml_text.c

stenant_SOURCES = \
	cmd/cli/access.c \
	cmd/cli/apply.c \
	cmd/cli/backup.c \
	cmd/cli/check.c \
	cmd/cli/credit.c \
	cmd/cli/doctor.c \
	cmd/cli/duties.c \
	cmd/cli/import.c \
	cmd/cli/init.c \
	cmd/cli/jobs.c \
	cmd/cli/login.c \
	cmd/cli/main.c \
	cmd/cli/overlay.c \
	cmd/cli/plan.c \
	cmd/cli/slurm-conf.c \
	cmd/cli/replay.c \
	cmd/cli/restore.c \
	cmd/cli/serve.c \
	cmd/cli/test.c \
	cmd/cli/tick.c \
	cmd/cli/watch.c \
	cmd/doctor/accounts.c \
	cmd/doctor/elf.c \
	cmd/doctor/exam.c \
	cmd/doctor/nodes.c \
	cmd/doctor/plugins.c \
	cmd/doctor/policy.c \
	cmd/import/grants.c cmd/import/import.c \
	cmd/import/limits.c \
	cmd/import/qos.c \
	cmd/judge/allowance.c \
	cmd/judge/cases.c \
	cmd/judge/explain.c \
	cmd/judge/explanation.c \
	cmd/judge/me.c \
	cmd/judge/outlook.c \
	cmd/judge/setting.c \
	cmd/judge/slurm_verdict.c \
	cmd/judge/specs.c \
	cmd/judge/standing.c \
	cmd/judge/volumes.c \
	cmd/overlay/change.c \
	cmd/overlay/accounts.c \
	cmd/overlay/affected.c \
	cmd/overlay/export.c \
	cmd/overlay/preview.c \
	cmd/overlay/tenant.c \
	cmd/overlay/workable.c \
	cmd/overlay/division.c cmd/overlay/edit.c \
	cmd/overlay/dates.c \
	cmd/overlay/entries.c \
	cmd/overlay/feasible.c \
	cmd/overlay/file.c \
	cmd/overlay/member.c \
	cmd/overlay/members.c \
	cmd/overlay/reach.c \
	cmd/overlay/routes.c \
	cmd/overlay/settings.c \
	cmd/overlay/site_limits.c \
	cmd/overlay/values.c \
	cmd/overlay/waiting.c \
	cmd/replay/align.c \
	cmd/replay/past.c \
	cmd/replay/people.c \
	cmd/replay/replay.c \
	cmd/replay/report.c \
	cmd/replay/sacct.c \
	cmd/replay/slurmdbd.c \
	cmd/reports/audit.c \
	cmd/reports/budgets.c \
	cmd/reports/clusters.c \
	cmd/reports/control.c \
	cmd/reports/correction.c \
	cmd/reports/exposition.c \
	cmd/reports/fit.c \
	cmd/reports/holdings.c \
	cmd/reports/invoice.c \
	cmd/reports/jobs.c \
	cmd/reports/lent.c \
	cmd/reports/metrics.c \
	cmd/reports/guaranteed.c \
	cmd/reports/nodes.c \
	cmd/reports/output.c \
	cmd/reports/overview.c \
	cmd/reports/report.c \
	cmd/reports/tenants.c \
	cmd/reports/usage.c \
	cmd/reports/waiting.c \
	cmd/reports/waste.c \
	cmd/requests/ask.c \
	cmd/requests/book.c \
	cmd/requests/list.c \
	cmd/requests/wish.c \
	cmd/serve/certificate.c \
	cmd/serve/login_routes.c \
	cmd/serve/logins.c \
	cmd/serve/openapi.c \
	cmd/serve/own_routes.c \
	cmd/watch/cgroup.c \
	cmd/watch/gpus.c \
	cmd/watch/jobs.c \
	cmd/watch/processes.c \
	cmd/watch/sampler.c \
	cmd/watch/steps.c \
	cmd/watch/strays.c

service_sources = \
	cmd/serve/files.c \
	cmd/serve/http.c \
	cmd/serve/keeper.c \
	cmd/serve/listener.c \
	cmd/serve/lender.c \
	cmd/serve/recycler.c \
	cmd/serve/response.c \
	cmd/serve/running.c \
	cmd/serve/service.c \
	cmd/serve/sweep.c \
	cmd/serve/token.c \
	cmd/serve/workers.c
