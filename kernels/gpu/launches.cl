/* A kernel for each few steps, which so have registers to suit them. */

/* Arguments need no registers on a GPU, so the Method comes as those. */
#define METHOD_PARAMETERS uint16 words_0, uint16 words_1, uint16 words_2
typedef union {
    uint16 words[3];
    Method method;
} MethodWords;

/* NVIDIA's compiler would hold every step's addresses in registers through the whole kernel. */
#ifdef IS_NVIDIA
#define FORGET(address, index) __asm__ volatile("" : "+l"(address), "+r"(index))
#else
#define FORGET(address, index)
#endif

#define RUN_STEP(name, kernel, columns, condition)                                                 \
    if (KERNEL_##kernel == own_kernel && steps >> STEP_##name & 1) {                               \
        FORGET(arena, index);                                                                      \
        const Event event = open_event(input, arena, output, (FAST Header *)header, index);        \
        TAKE_STEP(name);                                                                           \
        if (STEP_##name == STEP_list_hits)                                                         \
            write_outcome(&event);                                                                 \
    }

/* A team for each event. `steps` has a bit for each step that is to be taken. */
#define GPU_KERNEL(name)                                                                           \
    __kernel void run_##name(KERNEL_PARAMETERS, uint round, uint steps, __local uint4 *memory,     \
                             uint team_words, METHOD_PARAMETERS) {                                 \
        if (TEAMS_A_GROUP > 1 && TEAM_NUMBER >= REQUEST->n_events)                                 \
            return;                                                                                \
        const uint own_kernel = KERNEL_##name;                                                     \
        const MethodWords constants = {{words_0, words_1, words_2}};                               \
        const Method *method = &constants.method;                                                  \
        uint index = EVENT_ORDER[TEAM_NUMBER];                                                     \
        __local uint *shared = (__local uint *)memory + TEAM_IN_GROUP * team_words,                \
                     *room = shared + TEAM_SIZE;                                                   \
        arena += arena_words(index, HIT_OFFSETS[index], REQUEST->room);                            \
        FAST uint *header = FAST_COLUMN(room, uint, arena, WORDS_OF(Header));                      \
        FETCH(header, arena, own_kernel == KERNEL_ordering ? 0 : WORDS_OF(Header));                \
        STEPS(RUN_STEP)                                                                            \
        PUT_BACK(arena, header, WORDS_OF(Header));                                                 \
    }
GPU_KERNELS(GPU_KERNEL)
