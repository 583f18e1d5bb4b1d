/* Removes what jobs have left whose epilog never ran. */
#ifndef TENANCY_NODE_SWEEP_H
#define TENANCY_NODE_SWEEP_H

/* In the background. Jobs may be running, so only the controller's word condemns one. */
void sweep_start(void);

#endif
