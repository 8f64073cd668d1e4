/* The steps from ordering to scoring in one launch. On a CPU each launch wakes the driver's threads
 * and ends with all waiting for the slowest, and between two the event leaves the nearest cache.
 * Only a team of one can do this: a kernel that has local memory cannot be called. */
#if SOLO

__kernel void search_event(EVENT_PARAMETERS, __global uint *counts) {
    const Method method = load_method(input);
    const uint rounds = (uint)method.rounds;
    order_hits(input, arena, ring_room);
    /* One loop, so that the code of each step is made once. */
    for (uint pass = 0;; pass++) {
        if (pass < rounds) {
            find_candidates(input, arena, ring_room, pass);
            select_rings(input, arena, ring_room, pass);
        }
        if (pass == rounds && method.split_distance > 0.0F)
            split_rings(input, arena, ring_room);
        if (pass == rounds + (uint)method.final_refits)
            break;
        refit_rings(input, arena, ring_room);
    }
    score_rings(input, arena, ring_room, counts);
}

#endif
