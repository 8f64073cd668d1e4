/* A team is one work-item, and its own crew. */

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

#define CREW_SIZE 1
#define members_where(condition) (condition)
#define crew_swap(crews, value, distance) (value)
#define SORT_BY_WORK(list, count, item, work)
#define crew_total(crews, value) (value)
