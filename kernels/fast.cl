/* If a launch's events are small enough, a shape may keep the columns that a step uses most in FAST
 * memory, which it takes from `room`. Otherwise they stay where they are in the arena.
 *
 *   FAST_COLUMN(room, type, column, rows)   room for it, without its contents
 *   FETCH, PUT_BACK(to, from, rows)         copy it there and back, in fours
 *   FETCH_THREE, PUT_BACK_EXACTLY           the same for three columns at once, and row by row */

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
#define FETCH_THREE(to_0, from_0, to_1, from_1, to_2, from_2, rows)                                \
    _Pragma("unroll 2") TEAM_FOR (four, ((rows) + 3) / 4) {                                        \
        ((FAST uint4 *)(to_0))[four] = ((__global const uint4 *)(from_0))[four];                   \
        ((FAST uint4 *)(to_1))[four] = ((__global const uint4 *)(from_1))[four];                   \
        ((FAST uint4 *)(to_2))[four] = ((__global const uint4 *)(from_2))[four];                   \
    }
#define PUT_BACK_EXACTLY(to, from, rows)                                                           \
    TEAM_FOR (row, rows)                                                                           \
    (to)[row] = (from)[row]
#else
#define FAST __global
#define FAST_COLUMN(room, type, column, rows) (column)
#define FETCH(to, from, rows)
#define PUT_BACK(to, from, rows)
#define FETCH_THREE(to_0, from_0, to_1, from_1, to_2, from_2, rows)
#define PUT_BACK_EXACTLY(to, from, rows)
#endif
