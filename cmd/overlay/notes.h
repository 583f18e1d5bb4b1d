/* What `stenant plan` says of the overlay. */
#ifndef STENANT_OVERLAY_NOTES_H
#define STENANT_OVERLAY_NOTES_H

#include "session/session.h"

/* A note for each change that hides a written value, or is not in force. */
void overlay_note(struct session *session);

#endif
