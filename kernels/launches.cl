/* The kernels that the host launches: one that runs all the STEPS, or one for each. */

/* An event that has a status goes through no further step. */
#define TAKE_STEP(name)                                                                            \
    team_sync();                                                                                   \
    const bool is_good = STEP_##name == STEP_order_hits || event.header->status == EVENT_GOOD;     \
    team_sync();                                                                                   \
    if (is_good)                                                                                   \
        name(method, &event, round, shared, room);                                                 \
    team_sync()

INLINE void write_outcome(const Event *event) {
    FAST const Header *header = event->header;
    if (IS_LEADER)
        *event->outcome =
            (Outcome){header->status, header->n_kept, header->n_members, header->start};
}

#if CPU_SHAPE

/* The driver cannot time the steps of one kernel, so they count ticks. Intel's CPU driver hides the
 * processor, and is known by its extension. Without a clock, the steps' times are NaN. */
#if defined(__x86_64__) || defined(cl_intel_vec_len_hint)
#define clock_ticks() ((uint)(__builtin_readcyclecounter() >> 4))
#else
#define clock_ticks() 0U
#endif

#define RUN_STEP(name, threads, columns, condition)                                                \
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

#else

/* Arguments need no registers on a GPU, so the Method comes as those. */
#define METHOD_PARAMETERS uint16 words_0, uint16 words_1, uint16 words_2
typedef union {
    uint16 words[3];
    Method method;
} MethodWords;

/* A team for each event, and a kernel for each step, which so has its own threads and registers. */
#define STEP_KERNEL(name, threads, columns, condition)                                             \
    __kernel void run_##name(KERNEL_PARAMETERS, uint round, __local uint4 *memory,                 \
                             uint team_words, METHOD_PARAMETERS) {                                 \
        if (TEAMS_A_GROUP > 1 && TEAM_NUMBER >= REQUEST->n_events)                                 \
            return;                                                                                \
        const MethodWords constants = {{words_0, words_1, words_2}};                               \
        const Method *method = &constants.method;                                                  \
        const uint index = EVENT_ORDER[TEAM_NUMBER];                                               \
        __local uint *shared = (__local uint *)memory + TEAM_IN_GROUP * team_words,                \
                     *room = shared + TEAM_SIZE;                                                   \
        arena += arena_words(index, HIT_OFFSETS[index], REQUEST->room);                            \
        FAST uint *header = FAST_COLUMN(room, uint, arena, WORDS_OF(Header));                      \
        const Event event = open_event(input, arena, output, (FAST Header *)header, index);        \
        FETCH(header, arena, STEP_##name == STEP_order_hits ? 0 : WORDS_OF(Header));               \
        TAKE_STEP(name);                                                                           \
        PUT_BACK(arena, header, WORDS_OF(Header));                                                 \
        if (STEP_##name == STEP_list_hits)                                                         \
            write_outcome(&event);                                                                 \
    }
STEPS(STEP_KERNEL)

#endif
