#include "serve/response.h"

static const char *const headers[][2] = {
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
     "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
};

static struct MHD_Response *with_headers(struct MHD_Response *response, const char *media_type)
{
    bool good = response && MHD_add_response_header(response, "Content-Type",
                                                    media_type ? media_type : "application/json");

    for (size_t i = 0; good && i < COUNT_OF(headers); i++)
        good = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (good && media_type && strcmp(media_type, "application/octet-stream") == 0)
        good = MHD_add_response_header(response, "Content-Disposition", "attachment");
    if (response && !good)
        MHD_destroy_response(response);
    return good ? response : NULL;
}

struct MHD_Response *response_of_json(const json_t *data)
{
    char *text = textf("%s\n", json_text(data, JSON_COMPACT));

    return with_headers(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY),
                        NULL);
}

struct MHD_Response *response_of_file(int file, uint64_t offset, uint64_t size,
                                      const char *media_type)
{
    struct MHD_Response *response = MHD_create_response_from_fd_at_offset64(size, file, offset);

    if (!response)
        close(file);
    return with_headers(response, media_type);
}

mhd_result response_send(struct MHD_Connection *connection, enum api_status status,
                         struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    if (status == API_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer, Munge");
    mhd_result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}
