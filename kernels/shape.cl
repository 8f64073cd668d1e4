/* How the work is laid out on a CPU and on a GPU. The steps are written once, in these terms.
 *
 * A team works on one event. On a CPU it is one work-item. On a GPU it is a work-group of threads,
 * a power of two; or one of TEAMS_A_GROUP equal parts of that. A crew is the CREW_SIZE members that
 * share one ring's near list.
 *
 *   TEAM_DEAL(index, count), CREW_DEAL(index, count)
 *       share out 0 to count - 1 among members or crews, back and forth, which is fair when the
 *       work falls with the index. The second declares `crews`, which crew_swap takes.
 *   crew_swap(crews, value, distance)  the value of the member whose rank differs by that bit. All
 *                                      crews of a turn must reach each of these.
 *   SORT_BY_WORK(list, count, item, work)
 *       may put a list in the order of falling `work`, so that a warp's members finish together.
 *   TEAM_KEEP(index, count, is_kept, before, place, store)
 *       evaluates `store` for each index that is kept, with `place` the number kept before it.
 *       `before` gets that number for every index. `store` may also be evaluated for an index
 *       that is not kept, at the place of the next. The last must not be kept.
 *   TEAM_SWEEP(index, count)     a TEAM_FOR whose loads should be under way together
 *   LIST_IF(event, condition, item)  appends it to the list `listed`
 *   sort_arrivals(list, length)  sorts what a TEAM_FOR has appended by counter_next
 *   column_address(address)      the same address
 *   FEW_HITS                     in an event of no more, a window holds all the hits
 *   STEP                         marks the function of a step */

/* If a launch's events are small enough, a GPU keeps the columns that a step uses most in FAST
 * memory, which it takes from `room`. Otherwise they stay where they are in the arena.
 *
 *   FAST_COLUMN(room, type, column, rows)   room for it, without its contents
 *   FETCH, PUT_BACK(to, from, rows)         copy it there and back, in fours */
#if HAS_FAST_MEMORY
#define FAST __local
#define FAST_COLUMN(room, type, column, rows)                                                      \
    ((FAST type *)((room += ALIGNED_WORDS(type, rows)) - ALIGNED_WORDS(type, rows)))
#define FETCH(to, from, rows)                                                                      \
    TEAM_FOR (four, ((rows) + 3) / 4)                                                              \
    ((FAST uint4 *)(to))[four] = ((__global const uint4 *)(from))[four]
#define PUT_BACK(to, from, rows)                                                                   \
    TEAM_FOR (four, ((rows) + 3) / 4)                                                              \
    ((__global uint4 *)(to))[four] = ((FAST const uint4 *)(from))[four]
#else
#define FAST __global
#define FAST_COLUMN(room, type, column, rows) (column)
#define FETCH(to, from, rows)
#define PUT_BACK(to, from, rows)
#endif

#if CPU_SHAPE

#define SHARED __private
/* Not get_group_id, though equal: PoCL 7.1 would see that each loop is the same for the whole
 * group, put barriers of its own into it, and then make wrong code or never finish. */
#define TEAM_NUMBER get_global_id(0)
#define TEAM_SIZE 1U
#define TEAM_RANK 0U
#define team_sync()
#define counter_add(counter, value) ((*(counter) += (value)) - (value))
#define counter_raise(counter, value) (*(counter) = max(*(counter), value))

INLINE uint claim_if_free(__global uint *word, uint value) {
    const uint old = *word;
    *word = old ? old : value;
    return old;
}

#define TEAM_KEEP(index, count, is_kept, before, place, store)                                     \
    for (uint index = 0, place = 0; index < (count); index++) {                                    \
        const uint step = (is_kept);                                                               \
        (before)[index] = place;                                                                   \
        (void)(store);                                                                             \
        place += step;                                                                             \
    }

#define LIST_IF(event, condition, item)                                                            \
    ((event)->listed[(event)->header->n_listed] = (item), (event)->header->n_listed += (condition))

#define TEAM_SWEEP TEAM_FOR
#define sort_arrivals(list, length)
#define column_address(address) (address)
#define FEW_HITS 40
#define STEP static __attribute__((noinline))

#else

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

#endif

#define counter_next(counter) counter_add(counter, 1U)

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
#define warp_sync(members)
#define members_where(condition) (condition)
#define crew_swap(crews, value, distance) (value)
#endif

#define CREW_RANK (TEAM_RANK % CREW_SIZE)

#define DEAL(index, count, size)                                                                   \
    for (uint index = TEAM_RANK / (size), crews; (crews = members_where(index < (count)));         \
         index = (index ^ (TEAM_SIZE / (size)-1)) + TEAM_SIZE / (size))                            \
        if (index < (count))
#define TEAM_DEAL(index, count) DEAL(index, count, 1)
#define CREW_DEAL(index, count) DEAL(index, count, CREW_SIZE)

/* Three classes or so to the octave, of hits. */
enum { WORK_CLASSES = 16 };

INLINE uint work_class(uint hits) {
    return min((as_uint((float)(hits + 12)) - as_uint(12.0F)) >> 21, WORK_CLASSES - 1U);
}

/* A counting sort, of as many items as the members' registers hold. Only speed depends on it. */
#if CPU_SHAPE || TEAMS_A_GROUP > 1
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
