/* What the kernels share, which the shape's own launches.cl makes of the STEPS. */

/* An event that has a status goes through no further step. */
#define TAKE_STEP(name)                                                                            \
    team_sync();                                                                                   \
    const bool is_good = STEP_##name == STEP_order_hits || event.header->status == EVENT_GOOD;     \
    team_sync();                                                                                   \
    if (is_good)                                                                                   \
        name(method, &event, round, shared, room);                                                 \
    team_sync()

INLINE void write_outcome(const Event *event) {
    FAST const Header *header = event->header;
    if (IS_LEADER)
        *event->outcome =
            (Outcome){header->status, header->n_kept, header->n_members, header->start};
}
