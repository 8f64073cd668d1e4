/* A team is a work-group of threads, a power of two; or one of TEAMS_A_GROUP equal parts of that.
 */

#define SHARED __local

/* An event of a few dozen hits would leave most of a warp idle, so it gets a part of one. Only
 * NVIDIA has a barrier for that. */
#if TEAMS_A_GROUP > 1
#define FEW_HITS 64
#define TEAM_SIZE ((uint)SMALL_TEAM)
#define TEAM_IN_GROUP ((uint)get_local_id(0) / TEAM_SIZE)
#define TEAM_RANK ((uint)get_local_id(0) % TEAM_SIZE)
#define TEAM_IN_WARP (~0U >> (32 - TEAM_SIZE) << TEAM_IN_GROUP * TEAM_SIZE % 32)
#define team_sync() warp_sync(TEAM_IN_WARP)
#else
#define FEW_HITS 0
#define TEAM_SIZE ((uint)get_local_size(0))
#define TEAM_IN_GROUP 0U
#define TEAM_RANK ((uint)get_local_id(0))
#define TEAM_IN_WARP (~0U)
#define team_sync() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define TEAM_NUMBER ((uint)get_group_id(0) * TEAMS_A_GROUP + TEAM_IN_GROUP)
#define counter_add(counter, value) atomic_add(counter, value)
#define counter_raise(counter, value) atomic_max(counter, value)
#define claim_if_free(word, value) atomic_cmpxchg(word, 0, value)

#define TEAM_KEEP(index, count, is_kept, before, place, store)                                     \
    TEAM_SWEEP (index, count)                                                                      \
        (before)[index] = (is_kept);                                                               \
    team_prefix_sum(shared, before, count);                                                        \
    TEAM_SWEEP (index, (count)-1) {                                                                \
        const uint place = (before)[index];                                                        \
        if ((before)[index + 1] > place) {                                                         \
            (void)(store);                                                                         \
        }                                                                                          \
    }

#define TEAM_SWEEP(index, count) _Pragma("unroll 4") TEAM_FOR (index, count)

#define LIST_IF(event, condition, item)                                                            \
    ((condition) ? (void)((event)->listed[counter_next(&(event)->header->n_listed)] = (item))      \
                 : (void)0)

/* Shell sort. A team fills a list in nearly ascending order. */
INLINE void sort_arrivals(FAST uint *list, uint length) {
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

/* NVIDIA's compiler would add a column's offset anew for every load, could it see the sum. */
INLINE __global uint *column_address(__global uint *address) {
#ifdef IS_NVIDIA
    __asm__("" : "+l"(address));
#endif
    return address;
}

#define STEP INLINE

/* NVIDIA's warps can pass values between their threads. Elsewhere a crew is one member. */
#ifdef IS_NVIDIA
#define warp_sync(members) __asm__ volatile("bar.warp.sync %0;" ::"r"(members) : "memory")

/* This also joins the warp, which a loop of atomics leaves split. */
INLINE uint members_where(bool condition) {
    uint members;
    __asm__ volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2;}"
                     : "=r"(members)
                     : "r"((uint)condition), "r"(TEAM_IN_WARP));
    return members & TEAM_IN_WARP;
}

INLINE uint crew_swap(uint crews, uint value, uint distance) {
    uint other;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, %3;"
                     : "=r"(other)
                     : "r"(value), "r"(distance), "r"(crews));
    return other;
}
#else
#define CREW_SIZE 1
#define members_where(condition) (condition)
#define crew_swap(crews, value, distance) (value)
#endif

INLINE uint crew_total(uint crews, uint value) {
    UNROLLED
    for (uint distance = 1; distance < CREW_SIZE; distance *= 2)
        value += crew_swap(crews, value, distance);
    return value;
}

/* A counting sort, of as many items as the members' registers hold. Only speed depends on it. */
#if TEAMS_A_GROUP > 1
#define SORT_BY_WORK(list, count, item, work)
#else
enum { SORTED_A_MEMBER = 4, CLASS_SHIFT = 28 };
#define SORT_BY_WORK(list, count, item, work)                                                      \
    if (TEAM_SIZE >= WORK_CLASSES && (count) > WORK_CLASSES &&                                     \
        (count) <= SORTED_A_MEMBER * TEAM_SIZE) {                                                  \
        uint4 held = 0;                                                                            \
        team_post(shared, 0);                                                                      \
        TEAM_FOR (place, count) {                                                                  \
            const uint item = (list)[place], class = WORK_CLASSES - 1 - (work);                    \
            held = (uint4)(item | class << CLASS_SHIFT, held.xyz);                                 \
            counter_next(shared + class);                                                          \
        }                                                                                          \
        team_sync();                                                                               \
        uint before = 0;                                                                           \
        UNROLLED                                                                                   \
        for (uint class = 0; class < WORK_CLASSES - 1; class ++)                                   \
            before += class < TEAM_RANK ? shared[class] : 0;                                       \
        team_post(shared, before);                                                                 \
        TEAM_FOR (place, count) {                                                                  \
            (list)[counter_next(shared + (held.x >> CLASS_SHIFT))] = held.x % (1U << CLASS_SHIFT); \
            held = held.yzwx;                                                                      \
        }                                                                                          \
        team_sync();                                                                               \
    }
#endif
