/* A kernel for each step. */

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
