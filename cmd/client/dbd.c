/* Slurm's plugin for slurmdbd calls these to word its errors, but libslurm does not export them.
 * The dynamic linker would end a client at the first fault, such as a lost connection. */
#include "util/util.h"

const char *slurmdbd_msg_type_2_str(int type, int as_enum);
const char *rpc_num2string(uint16_t type);

const char *slurmdbd_msg_type_2_str(int type, int as_enum)
{
    static _Thread_local char text[32];

    (void)as_enum;
    snprintf(text, sizeof(text), "RPC %d", type);
    return text;
}

const char *rpc_num2string(uint16_t type)
{
    return slurmdbd_msg_type_2_str(type, 0);
}
