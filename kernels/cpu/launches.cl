/* One kernel for all the steps. */

/* The driver cannot time the steps of one kernel, so they count ticks. Intel's CPU driver hides the
 * processor, and is known by its extension. Without a clock, the steps' times are NaN. */
#if defined(__x86_64__) || defined(cl_intel_vec_len_hint)
#define clock_ticks() ((uint)(__builtin_readcyclecounter() >> 4))
#else
#define clock_ticks() 0U
#endif

#define RUN_STEP(name, kernel, columns, condition)                                                 \
    if (condition) {                                                                               \
        const uint start = is_timed ? clock_ticks() : 0;                                           \
        TAKE_STEP(name);                                                                           \
        if (is_timed)                                                                              \
            ticks[STEP_##name] += clock_ticks() - start;                                           \
    }

/* One launch, since each wakes the driver's threads and ends with all waiting for the slowest. A
 * team takes event after event, so its arena stays in the nearest cache. */
__kernel void search_events(KERNEL_PARAMETERS) {
    const Method constants = REQUEST->model.method, *method = &constants;
    const uint n_events = REQUEST->n_events, is_timed = REQUEST->is_timed;
    uint shared[FEWEST_THREADS], *room = 0;
    arena += TEAM_NUMBER * arena_words(1, REQUEST->most_hits, REQUEST->room);
    for (uint turn; (turn = atomic_inc(&REQUEST->next_event)) < n_events;) {
        const uint index = EVENT_ORDER[turn];
        const Event event = open_event(input, arena, output, (__global Header *)arena, index);
        __global uint *ticks = output + n_events * WORDS_OF(Outcome) + index * STEP_COUNT;
        for (uint step = 0; is_timed && step < STEP_COUNT; step++)
            ticks[step] = 0;
        for (uint round = 0; round < (uint)method->rounds; round++) {
            STEPS(RUN_STEP)
        }
        write_outcome(&event);
    }
}
