stenant_SOURCES += cmd/verbs/doctor.c cmd/verbs/init.c cmd/doctor/doctor.h cmd/doctor/accounts.c \
	cmd/doctor/nodes.c cmd/doctor/waiting.c \
	cmd/doctor/elf.c cmd/doctor/exam.c cmd/doctor/plugins.c cmd/doctor/policy.c cmd/doctor/qos.c \
	cmd/doctor/survey.c lib/slurm/client/settings.c lib/slurm/client/settings.h
man_verbs += man/stenant/doctor.scd man/stenant/init.scd
