/* Brackets the start of the drivers and the building of kernels.
 *
 * One thread does so at a time, since PoCL finds no device for a thread that comes while it starts.
 * And the signal handlers that its compiler installs are taken out again. */
#ifndef ENNRING_OPENCL_GUARD_H
#define ENNRING_OPENCL_GUARD_H

void guard_enter(void);
void guard_leave(void);

#endif
