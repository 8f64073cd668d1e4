/* Accept candidates in waves. Each bids its gain on its hits, and is accepted if it gains enough
 * without the hits on which it is outbid. */

INLINE uint gather_work(const Event *event, const Grid *grid, Ring ring) {
    const Tiles tiles =
        tiles_within(event, grid, ring.x, ring.y, near_annulus(&ring).outer, false, 0);
    return work_class(tiles_end(&tiles));
}

#define RAISE_BIDS(hits, ring, bid)                                                                \
    FOR_HITS(hits, slot, offer,                                                                    \
             noted_steps(event, scene, ring, hits) > BID_STEPS ? (Ints)(bid) : 0,                  \
             counter_raise(best_bid + slot, (uint)offer))

/* These list the waiting candidates that gain enough. In the first wave they get their near lists.
 */
INLINE void place_first_bids(const Method *method, const Event *event, const Scene *scene,
                             const Grid *grid, FAST uint *best_bid, uint n_waiting) {
    TEAM_DEAL (i, n_waiting) {
        const uint index = event->waiting[i];
        Ring ring = event->rings[index];
        const float gain = ring_gain(&ring, gather_near(event, scene, grid, &ring));
        if (!(gain > method->min_gain)) {
            forget_near(event, ring);
            continue;
        }
        const uint bid = bid_of(&ring, gain);
        EACH_NEAR_ALONE (hits, ring)
            RAISE_BIDS(hits, ring, bid);
        event->rings[index].first_near = ring.first_near;
        event->rings[index].n_near = ring.n_near;
        event->bids[index] = bid;
        LIST_IF(event, true, index);
    }
}

INLINE void place_bids(const Method *method, const Event *event, const Scene *scene,
                       FAST uint *best_bid, uint n_waiting) {
    CREW_DEAL (i, n_waiting) {
        const uint index = event->waiting[i];
        const Ring ring = event->rings[index];
        Uints total = 0;
        EACH_NEAR (hits, ring) {
            const Uints steps = candidate_steps(&ring, hits.light, at_hits(scene->light, hits));
            note_steps(event, hits, steps);
            total += steps;
        }
        const float gain = ring_gain(&ring, crew_total(crews, lane_total(total)));
        if (!(gain > method->min_gain))
            continue;
        const uint bid = bid_of(&ring, gain);
        EACH_NEAR (hits, ring)
            RAISE_BIDS(hits, ring, bid);
        if (CREW_RANK == 0) {
            event->bids[index] = bid;
            LIST_IF(event, true, index);
        }
    }
}

/* Those that lose wait for the next wave. */
INLINE void accept_winners(const Method *method, const Event *event, const Scene *scene,
                           FAST const uint *best_bid, uint n_bidders) {
    FAST Header *header = event->header;
    CREW_DEAL (i, n_bidders) {
        const uint index = event->listed[i], bid = event->bids[index];
        const Ring ring = event->rings[index];
        Uints lost = 0;
        EACH_NEAR (hits, ring)
            lost += at_hits(best_bid, hits) > (int)bid ? noted_steps(event, scene, ring, hits) : 0;
        const bool has_won = wins(method, bid, crew_total(crews, lane_total(lost)));
        if (CREW_RANK == 0)
            (has_won ? event->accepted : event->waiting)[counter_next(
                has_won ? &header->n_accepted : &header->n_waiting)] = index;
    }
}

STEP void select_rings(STEP_PARAMETERS) {
    FAST Header *header = event->header;
    uint n_waiting = team_take(&header->n_waiting);
    if (n_waiting == 0)
        return;
    const Grid grid = header->grid;
    const Scene scene = open_scene(event, &room);
    FAST uint *best_bid = FAST_COLUMN(room, uint, event->best_bid, event->n_hits);
    SORT_BY_WORK(event->waiting, n_waiting, index, gather_work(event, &grid, event->rings[index]));
    for (uint wave = 0; wave < WAVES && n_waiting > 0; wave++) {
        const uint before = header->n_accepted;
        TEAM_CLEAR(best_bid, event->n_hits + LANES - 1);
        team_sync();
        if (wave == 0)
            place_first_bids(method, event, &scene, &grid, best_bid, n_waiting);
        else
            place_bids(method, event, &scene, best_bid, n_waiting);
        accept_winners(method, event, &scene, best_bid, team_take(&header->n_listed));
        n_waiting = team_take(&header->n_waiting);
        const uint n_won = header->n_accepted - before;
        CREW_DEAL (i, n_won) {
            const Ring ring = event->rings[event->accepted[before + i]];
            EACH_NEAR (hits, ring)
                add_to_hits(scene.light, hits, whole_part(hits.light));
        }
    }
    team_sync();
    PUT_BACK(event->light, scene.light, event->n_hits);
}
