/* What the members of a team do together. Every member must reach each team_ call. */

#define IS_LEADER (TEAM_RANK == 0)

/* Shares out 0 to count - 1 among the members. */
#define TEAM_FOR(index, count) for (uint index = TEAM_RANK; index < (count); index += TEAM_SIZE)

/* In the first MAX_TEAM words of `shared`, each member posts a value for the others. */
INLINE void team_post(SHARED uint *shared, uint value) {
    team_sync();
    shared[TEAM_RANK] = value;
    team_sync();
}

INLINE uint team_leader_value(SHARED uint *shared, uint value) {
    team_post(shared, value);
    return shared[0];
}

INLINE uint team_sum(SHARED uint *shared, uint value) {
    team_post(shared, 0);
    if (value)
        counter_add(shared, value);
    team_sync();
    return shared[0];
}

INLINE float team_max(SHARED uint *shared, float value) {
    team_post(shared, as_uint(value));
    for (uint member = 0; member < TEAM_SIZE; member++)
        value = GREATER(as_float(shared[member]), value);
    return value;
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
    team_post(shared, sum);
    sum = 0;
    for (uint member = 0; member < TEAM_RANK; member++)
        sum += shared[member];
    for (uint i = begin; i < end; i++) {
        const uint value = values[i];
        values[i] = sum;
        sum += value;
    }
    team_sync();
}
