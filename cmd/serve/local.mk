stenant_SOURCES += \
	cmd/serve/api.h cmd/serve/cache.c cmd/serve/cache.h cmd/serve/call.c cmd/serve/client.c \
	cmd/serve/client.h cmd/serve/credential.c cmd/serve/credential.h cmd/serve/http.c \
	cmd/serve/http.h cmd/serve/listener.c cmd/serve/listener.h cmd/serve/openapi.c \
	cmd/serve/own_routes.c cmd/serve/own_routes.h cmd/serve/query.c cmd/serve/routes.c \
	cmd/serve/routes.h cmd/serve/samples.c cmd/serve/samples.h cmd/serve/service.c \
	cmd/serve/service.h cmd/serve/workers.c cmd/serve/workers.h \
	cmd/verbs/serve.c

include lib/recycle/local.mk
