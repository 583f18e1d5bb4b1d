stenant_SOURCES += cmd/qos/clash.c cmd/qos/clash.h cmd/qos/qos.h cmd/qos/survey.c cmd/qos/waiting.c
