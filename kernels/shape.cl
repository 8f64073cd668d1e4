/* All that differs between a CPU and a GPU. The steps are written once, in these terms.
 *
 * A team works on one event. On a CPU it is one work-item whose vectors have 8 lanes, since PoCL
 * does not vectorise these loops across work-items. On a GPU it is a work-group of threads, a power
 * of two, with one lane each; or one of TEAMS_A_GROUP equal parts of that. The search takes LANES
 * seeds as a bundle with one list of neighbours, and BUNDLES of those at once; or, on a GPU,
 * SINGLE_SEEDS.
 *
 *   TEAM_KEEP(index, count, is_kept, before, place, store)
 *       evaluates `store` for each index that is kept, with `place` the number kept before it.
 *       `before` gets that number for every index. `store` may also be evaluated for an index
 *       that is not kept, at the place of the next.
 *   kept_lanes(mask)                the lanes that are in the mask, and their `count`
 *   store_kept(to, kept, value)     stores those in order, and anything in the rest of LANES
 *   load_points(address)            LANES of them as `Points`, whose `even` are x and `odd` y
 *   store_where(mask, lanes, value) leaves the other lanes as they are
 *   bounded(value, most)            between zero and `most`, and zero for NaN
 *   share_of(light, density)        their quotient
 *   sort_arrivals(list, length)     sorts what a TEAM_FOR has appended by counter_next
 *   column_address(address)         the same address
 *   NEIGHBOURS_AT_ONCE              how far the search's loops are unrolled
 *   FEW_HITS                        in an event of no more, a window holds all the hits
 *   STEP                            marks the function of a step
 *   SEARCH_KERNELS                  the kernels that run the STEPS */

#ifndef TEAMS_A_GROUP
#define TEAMS_A_GROUP 1
#endif

#if CPU_SHAPE

#define LANES 8
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#define WIDE(name) name##8

/* AVX-512 runs two bundles side by side; one of 16 seeds would share a longer list, and be slower.
 */
#ifdef __AVX512F__
#define BUNDLES 2
#define BY_SEED(name) name##16
#else
#define BUNDLES 1
#define BY_SEED(name) name##8
#endif

/* The neighbours whose relative positions are kept between iterations: 60 KiB a bundle. */
#define NEIGHBOUR_CACHE 640
#define SINGLE_SEEDS 0

/* PoCL's any() branches on each lane; this becomes one test of a mask register. */
#define any_lane(mask) (as_ulong(__builtin_convertvector(mask, char8)) != 0)

#define bounded(value, most) LESSER(GREATER(value, 0.0F), most)

#define share_of(light, density) ((light) / (density))

/* PoCL's shuffle moves one lane at a time. */
#if defined(__x86_64__) && defined(__AVX2__)
#define lane_bits(mask) __builtin_ia32_movmskps256(as_float8(mask))
#define reordered(value, order) __builtin_ia32_permvarsf256(value, as_int8(order))
#else
#define lane_bits(mask) lane_total(as_uint8(mask) & (uint8)1 << LANE_NUMBERS)
#define reordered shuffle
#endif

INLINE uint lane_total(uint8 lanes) {
    const uint4 four = lanes.lo + lanes.hi;
    const uint2 two = four.lo + four.hi;
    return two.x + two.y;
}

typedef struct {
    uint count;
    uint8 order;
} Kept;

/* For each choice from four lanes, their numbers, a byte each. */
__constant uint LANES_CHOSEN[16] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                    3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};

INLINE Kept kept_lanes(int8 mask) {
    const uint bits = lane_bits(mask), low = bits % 16;
    const ulong high_order = LANES_CHOSEN[bits / 16] + 0x04040404U;
    const ulong order = LANES_CHOSEN[low] | high_order << 8 * popcount(low);
    const Kept kept = {popcount(bits), __builtin_convertvector(as_uchar8(order), uint8)};
    return kept;
}

#define store_kept(address, kept, value) vstore8(reordered(value, (kept).order), 0, address)
#define load_points(address) vload16(0, (__global const float *)(address))
typedef float16 Points;

/* Before a loop over lanes whose body is scalar. */
#define SIDE_BY_SIDE _Pragma("clang loop vectorize_width(8) unroll(disable)")

#define column_address(address) (address)
#define NEIGHBOURS_AT_ONCE 4
#define FEW_HITS 32

#define SHARED __private
/* Not get_group_id, though equal: PoCL 7.1 would see that each loop is the same for the whole
 * group, put barriers of its own into it, and then make wrong code or never finish. */
#define TEAM_NUMBER get_global_id(0)
#define TEAM_SIZE 1U
#define TEAM_RANK 0U
#define team_sync()
#define counter_next(counter) ((*(counter))++)
#define counter_add(counter, value) (*(counter) += (value))
#define counter_raise(counter, value) (*(counter) = max(*(counter), value))

#define TEAM_KEEP(index, count, is_kept, before, place, store)                                     \
    for (uint index = 0, place = 0; index < (count); index++) {                                    \
        const uint step = (is_kept);                                                               \
        (before)[index] = place;                                                                   \
        (void)(store);                                                                             \
        place += step;                                                                             \
    }

#define STEP static __attribute__((noinline))

#define store_where(mask, lanes, value) ((lanes) = (mask) ? (value) : (lanes))
#define sort_arrivals(list, length)

/* Intel's CPU driver hides the processor, and is known by its extension. Without a clock, the
 * steps' times are NaN. */
#if defined(__x86_64__) || defined(cl_intel_vec_len_hint)
#define clock_ticks() ((uint)(__builtin_readcyclecounter() >> 4))
#else
#define clock_ticks() 0U
#endif

#define RUN_STEP(name, threads, condition)                                                         \
    if (condition) {                                                                               \
        const uint start = is_timed ? clock_ticks() : 0;                                           \
        name(method, &event, pass, shared);                                                        \
        if (is_timed)                                                                              \
            ticks[STEP_##name] += clock_ticks() - start;                                           \
    }

/* One launch, since each wakes the driver's threads and ends with all waiting for the slowest. A
 * team takes event after event, so its arena stays in the nearest cache. The driver cannot time the
 * steps then, so they count ticks. */
#define SEARCH_KERNELS                                                                             \
    __kernel void search_events(KERNEL_PARAMETERS) {                                               \
        uint shared[SHARED_WORDS(STEP_swing_rings, LANES, 0)] __attribute__((aligned(32)));        \
        Method constants = REQUEST->model.classes[0], *method = &constants;                        \
        const uint n_events = REQUEST->n_events, is_timed = REQUEST->is_timed;                     \
        arena += TEAM_NUMBER * arena_words(1, REQUEST->most_hits, REQUEST->ring_room);             \
        for (uint turn; (turn = atomic_inc(&REQUEST->next_event)) < n_events;) {                   \
            const uint index = EVENT_ORDER[turn];                                                  \
            const Event event = open_event(input, arena, output, index);                           \
            __global uint *ticks = output + n_events * WORDS_OF(Outcome) + index * STEP_COUNT;     \
            for (uint step = 0; is_timed && step < STEP_COUNT; step++)                             \
                ticks[step] = 0;                                                                   \
            for (pass = 0; pass <= last_pass(method); pass++) {                                    \
                constants = REQUEST->model.classes[class_of_pass(method, pass)];                   \
                STEPS(RUN_STEP)                                                                    \
            }                                                                                      \
        }                                                                                          \
    }

#else

#define LANES 1
#define LANE_NUMBERS 0U
#define WIDE(name) name
#define BUNDLES 1
#define BY_SEED(name) name

/* A thread keeps only its neighbours' places: their positions would not fit a GPU's nearest cache.
 */
#define NEIGHBOUR_CACHE 512
#define SINGLE_SEEDS 1

#define any_lane(mask) (mask)
#define lane_total(lanes) (lanes)

typedef struct {
    uint count;
} Kept;

#define kept_lanes(mask) ((Kept){(mask) != 0})
#define store_kept(address, kept, value) (*(address) = (value))
#define load_points(address) (*(__global const float2 *)(address))
typedef float2 Points;

#define bounded(value, most) fmin(fmax(value, 0.0F), most)

/* NVIDIA divides a zero by a slow routine. The product keeps the compiler from undoing this. */
INLINE float share_of(float light, float density) {
    return (light > 0.0F ? light : 1.0F) / density * (light > 0.0F ? 1.0F : 0.0F);
}

/* Unrolled, these loops would cost more registers and more fetches of code than they save. */
#define SIDE_BY_SIDE _Pragma("unroll 1")

/* NVIDIA's compiler would add a column's offset anew for every load, could it see the sum. */
INLINE __global uint *column_address(__global uint *address) {
#ifdef IS_NVIDIA
    __asm__("" : "+l"(address));
#endif
    return address;
}

#define SHARED __local

/* An event of a few dozen hits would leave most of a warp idle, so there each crew is a team. Only
 * NVIDIA has a barrier for a part of a work-group. */
#if TEAMS_A_GROUP > 1
#define NEIGHBOURS_AT_ONCE 2
#define FEW_HITS 64
#define TEAM_SIZE ((uint)CREW_LANES)
#define TEAM_IN_GROUP ((uint)get_local_id(0) / TEAM_SIZE)
#define TEAM_RANK ((uint)get_local_id(0) % TEAM_SIZE)
#define TEAM_IN_WARP (0xFFU << TEAM_IN_GROUP * TEAM_SIZE % 32)
#define team_sync() __asm__ volatile("bar.warp.sync %0;" ::"r"(TEAM_IN_WARP) : "memory")
#else
#define NEIGHBOURS_AT_ONCE 8
#define FEW_HITS 0
#define TEAM_SIZE ((uint)get_local_size(0))
#define TEAM_IN_GROUP 0U
#define TEAM_RANK ((uint)get_local_id(0))
#define team_sync() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define TEAM_NUMBER ((uint)get_group_id(0) * TEAMS_A_GROUP + TEAM_IN_GROUP)
#define counter_next(counter) atomic_inc(counter)
#define counter_add(counter, value) atomic_add(counter, value)
#define counter_raise(counter, value) atomic_max(counter, value)

#define TEAM_KEEP(index, count, is_kept, before, place, store)                                     \
    TEAM_FOR (index, count)                                                                        \
        (before)[index] = (is_kept);                                                               \
    team_prefix_sum(shared, before, count);                                                        \
    TEAM_FOR (index, count) {                                                                      \
        const uint place = (before)[index];                                                        \
        if (is_kept) {                                                                             \
            (void)(store);                                                                         \
        }                                                                                          \
    }

#define STEP INLINE

#define store_where(mask, lanes, value) ((mask) ? (void)((lanes) = (value)) : (void)0)

/* Shell sort. A team fills a list in nearly ascending order. */
INLINE void sort_arrivals(__global uint *list, uint length) {
    for (uint gap = length / 8 + 1; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (uint next = gap; next < length; next++) {
            const uint hit = list[next];
            uint place = next;
            for (; place >= gap && list[place - gap] > hit; place -= gap)
                list[place] = list[place - gap];
            list[place] = hit;
        }
    }
}

/* Arguments need no registers on a GPU, so a step's Method comes as those. */
#define METHOD_PARAMETERS                                                                          \
    uint16 words_0, uint16 words_1, uint16 words_2, uint16 words_3, uint16 words_4
typedef union {
    uint16 words[5];
    Method method;
} MethodWords;

/* A team for each event, and a kernel for each step, which so has its own threads and registers. */
#define STEP_KERNEL(name, threads, condition)                                                      \
    __kernel void run_##name(KERNEL_PARAMETERS, __local uint4 *shared, METHOD_PARAMETERS) {        \
        if (TEAMS_A_GROUP > 1 && TEAM_NUMBER >= REQUEST->n_events)                                 \
            return;                                                                                \
        const MethodWords constants = {{words_0, words_1, words_2, words_3, words_4}};             \
        const uint index = EVENT_ORDER[TEAM_NUMBER];                                               \
        arena += arena_words(index, HIT_OFFSETS[index], REQUEST->ring_room);                       \
        const Event event = open_event(input, arena, output, index);                               \
        const uint words =                                                                         \
            SHARED_WORDS(STEP_##name, TEAM_SIZE, shared_points(event.most_hits, TEAMS_A_GROUP));   \
        name(&constants.method, &event, pass, (__local uint *)shared + TEAM_IN_GROUP * words);     \
    }
#define SEARCH_KERNELS STEPS(STEP_KERNEL)

#endif
