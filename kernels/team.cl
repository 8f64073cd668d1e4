/* What the members of a team do together. Every member must reach each team_ call. */

#define IS_LEADER (TEAM_RANK == 0)

/* Shares out 0 to count - 1 among the members. */
#define TEAM_FOR(index, count) for (uint index = TEAM_RANK; index < (count); index += TEAM_SIZE)

/* Likewise, but back and forth, which is fairer when the work falls with the index. */
#define TEAM_DEAL(index, count)                                                                    \
    for (uint index = TEAM_RANK; index < (count); index = (index ^ (TEAM_SIZE - 1)) + TEAM_SIZE)

/* At the start of `shared`, each member posts a value for the others. The rest is the step's. */
#define STEP_MEMORY (shared + TEAM_SIZE * LANES)

INLINE void team_post(SHARED uint *shared, uint value) {
    team_sync();
    shared[TEAM_RANK] = value;
    team_sync();
}

INLINE uint team_sum(SHARED uint *shared, uint value) {
    team_post(shared, 0);
    if (value)
        counter_add(shared, value);
    team_sync();
    return shared[0];
}

/* For many sums in a row, with one barrier each: two counters take turns, and are never cleared. No
 * other team_ call that uses `shared` may come between. */
typedef struct {
    SHARED uint *counters;
    uint turn, before, before_other;
} Totals;

INLINE Totals team_totals(SHARED uint *shared) {
    team_post(shared, 0);
    const Totals totals = {shared, 0, 0, 0};
    return totals;
}

INLINE uint team_total(Totals *totals, uint value) {
    if (TEAM_SIZE == 1)
        return value;
    counter_add(totals->counters + totals->turn, value);
    team_sync();
    const uint now = totals->counters[totals->turn], total = now - totals->before;
    *totals = (Totals){totals->counters, !totals->turn, totals->before_other, now};
    return total;
}

/* Replaces each value by the team's greatest. `count` is at most CREW_LANES. */
INLINE void team_maxima(SHARED uint *shared, int *values, uint count) {
    if (TEAM_SIZE == 1)
        return;
    team_post(shared, INT_MIN);
    UNROLLED
    for (uint i = 0; i < count; i++)
        counter_raise((SHARED int *)shared + i, values[i]);
    team_sync();
    UNROLLED
    for (uint i = 0; i < count; i++)
        values[i] = shared[i];
}

/* The sum of the earlier members' values: first within rows of the team, then over the rows. */
INLINE uint team_sum_before(SHARED uint *shared, uint value) {
    enum { ROW = 16 };
    const uint row_start = TEAM_RANK / ROW * ROW;
    uint sum = 0;
    team_post(shared, value);
    for (uint member = row_start; member < TEAM_RANK; member++)
        sum += shared[member];
    team_post(shared, sum + value);
    for (uint last = ROW - 1; last < row_start; last += ROW)
        sum += shared[last];
    return sum;
}

/* Replaces each value by the sum of those before it. */
INLINE void team_prefix_sum(SHARED uint *shared, __global uint *values, uint count) {
    const uint share = (count + TEAM_SIZE - 1) / TEAM_SIZE;
    const uint begin = min(TEAM_RANK * share, count);
    const uint end = min(begin + share, count);
    uint sum = 0;
    team_sync();
    if (TEAM_RANK + 1 < TEAM_SIZE)
        for (uint i = begin; i < end; i++)
            sum += values[i];
    sum = team_sum_before(shared, sum);
    for (uint i = begin; i < end; i++) {
        const uint value = values[i];
        values[i] = sum;
        sum += value;
    }
    team_sync();
}

/* A crew is the members that have 8 lanes between them, and works on one ring. */

#define CREW_SIZE (CREW_LANES / LANES)
#define CREW_RANK (TEAM_RANK % CREW_SIZE)
#define CREW_NUMBER (TEAM_RANK / CREW_SIZE)

/* Shares out 0 to count - 1 among the crews. All take equally many turns, so that they may meet in
 * them: in the last, some have an index past the end. */
#define CREW_FOR(index, count)                                                                     \
    for (uint index = CREW_NUMBER; index - CREW_NUMBER < (count); index += TEAM_SIZE / CREW_SIZE)

/* What a member of the own crew has posted. */
INLINE uint crew_posted(SHARED const uint *shared, uint member) {
    return shared[CREW_NUMBER * CREW_SIZE + member];
}

/* The sum over the crew's lanes. */
INLINE uint crew_total(SHARED uint *shared, Uints lanes) {
    if (CREW_SIZE == 1)
        return lane_total(lanes);
    uint total = 0;
    team_post(shared, lane_total(lanes));
    UNROLLED
    for (uint member = 0; member < CREW_SIZE; member++)
        total += crew_posted(shared, member);
    return total;
}

/* The bits that any of the crew's lanes has. */
INLINE uint crew_bits(SHARED uint *shared, Uints lanes) {
    uint bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= LANE(uint, lanes, lane);
    team_post(shared, bits);
    UNROLLED
    for (uint member = 0; member < CREW_SIZE; member++)
        bits |= crew_posted(shared, member);
    return bits;
}
