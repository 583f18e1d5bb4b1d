consoledir = $(pkgdatadir)/console

if SERVICE
dist_console_DATA = \
	console/icon.svg console/index.html console/main.js

consoleformsdir = $(consoledir)/forms
dist_consoleforms_DATA = \
	console/forms/account.js console/forms/change.js console/forms/cluster.js \
	console/forms/job-control.js console/forms/job-options.js console/forms/limits.js \
	console/forms/member.js console/forms/money.js console/forms/node.js \
	console/forms/plan-dialog.js console/forms/prices.js console/forms/project-members.js \
	console/forms/quota.js console/forms/recycling.js console/forms/request.js \
	console/forms/role.js console/forms/site.js console/forms/spec.js \
	console/forms/take-back.js console/forms/template.js console/forms/tenant.js \
	console/forms/volume.js

consolelibdir = $(consoledir)/lib
dist_consolelib_DATA = \
	console/lib/dom.js console/lib/files.js console/lib/format.js console/lib/place.js \
	console/lib/rights.js console/lib/routes.js console/lib/service.js \
	console/lib/shell-words.js console/lib/values.js

consolepagesdir = $(consoledir)/pages
dist_consolepages_DATA = \
	console/pages/audit.js console/pages/budget.js console/pages/budgets.js \
	console/pages/changes.js console/pages/clusters.js console/pages/endings.js \
	console/pages/invoice.js console/pages/invoices.js console/pages/job.js \
	console/pages/jobs.js console/pages/lending.js console/pages/logged-out.js \
	console/pages/me.js console/pages/node.js console/pages/nodes.js \
	console/pages/overview.js console/pages/prices.js console/pages/requests.js \
	console/pages/specs.js console/pages/submit.js console/pages/templates.js \
	console/pages/tenant-limits.js console/pages/tenant-members.js \
	console/pages/tenant-terms.js console/pages/tenant-volumes.js console/pages/tenant.js \
	console/pages/tenants.js console/pages/usage.js console/pages/waste.js

consolepartsdir = $(consoledir)/parts
dist_consoleparts_DATA = \
	console/parts/budget.js console/parts/capacity.js console/parts/chart.js \
	console/parts/dialog.js console/parts/field-groups.js console/parts/fields.js \
	console/parts/filters.js console/parts/icons.js console/parts/invoices.js \
	console/parts/jobs.js console/parts/layout.js console/parts/limits.js \
	console/parts/meter.js console/parts/nodes.js console/parts/plan.js \
	console/parts/prices.js console/parts/shares.js console/parts/side.js \
	console/parts/table.js console/parts/tenant.js console/parts/toast.js \
	console/parts/usage.js console/parts/variable.js

consolestyledir = $(consoledir)/style
dist_consolestyle_DATA = \
	console/style/base.css console/style/forms.css console/style/parts.css \
	console/style/print.css console/style/shell.css console/style/table.css
endif

EXTRA_DIST += console/answers.jq console/types.d.ts
