/* What the members of a team do together. Every member must reach each team_ call. */

#define IS_LEADER (TEAM_RANK == 0)

/* Shares out 0 to count - 1 among the members. */
#define TEAM_FOR(index, count) for (uint index = TEAM_RANK; index < (count); index += TEAM_SIZE)

/* At the start of `shared`, each member posts a value for the others. */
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

/* The value of a counter that the members have counted on. It starts again from zero. */
INLINE uint team_take(FAST uint *counter) {
    team_sync();
    const uint count = *counter;
    team_sync();
    if (IS_LEADER)
        *counter = 0;
    team_sync();
    return count;
}

#define TEAM_CLEAR(column, count)                                                                  \
    TEAM_FOR (tile, ((count) + LANES - 1) / LANES)                                                 \
    ((FAST Uints *)(column))[tile] = 0

/* Replaces each value by the team's greatest. `count` is at most FEWEST_THREADS. */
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
INLINE void team_prefix_sum(SHARED uint *shared, FAST uint *values, uint count) {
    const uint share = (count + TEAM_SIZE - 1) / TEAM_SIZE | 1; /* odd, for memory banks */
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

/* The values of some sums, of which the first `n_of_terms` have `n_terms` terms and the rest are
 * whole numbers. Both counts are multiples of 8, and `values` is aligned. */
INLINE void crew_sums(uint crews, const Uints *sums, int count, int n_of_terms, uint n_terms,
                      float *values) {
    UNROLLED
    for (int first = 0; first < count; first += LANES) {
        const Uints totals = crew_total(crews, lane_totals(sums + first));
        const Floats of_terms = sum_of(totals, n_terms);
        *(Floats *)(values + first) = first < n_of_terms ? of_terms : to_floats(to_ints(totals));
    }
}

/* The bits that any of the crew's lanes has. */
INLINE uint crew_bits(uint crews, Uints lanes) {
    uint bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= LANE(uint, lanes, lane);
    UNROLLED
    for (uint distance = 1; distance < CREW_SIZE; distance *= 2)
        bits |= crew_swap(crews, bits, distance);
    return bits;
}
