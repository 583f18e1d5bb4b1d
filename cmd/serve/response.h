/* HTTP responses, with the headers that keep a browser safe. NULL: out of memory. */
#ifndef STENANT_SERVE_RESPONSE_H
#define STENANT_SERVE_RESPONSE_H

#include "util/util.h"

#include <microhttpd.h>

#if MHD_VERSION >= 0x00097002
typedef enum MHD_Result mhd_result;
#else
typedef int mhd_result;
#endif

struct MHD_Response *response_of_json(const json_t *data);

/* Takes over the descriptor. A `media_type` of NULL is JSON. */
struct MHD_Response *response_of_file(int file, uint64_t offset, uint64_t size,
                                      const char *media_type);

/* Takes over the response. */
mhd_result response_send(struct MHD_Connection *connection, enum api_status status,
                         struct MHD_Response *response);

#endif
