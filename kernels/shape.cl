/* The terms in which the steps share out their work. The folders cpu/ and gpu/ each hold a shape,
 * which gives these terms a meaning; the host builds the kernels with one of them.
 *
 * A team works on one event. A crew is the CREW_SIZE members that share one ring's near list.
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

#define counter_next(counter) counter_add(counter, 1U)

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
