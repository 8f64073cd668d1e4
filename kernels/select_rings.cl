/* Accept candidates in waves. Each bids its gain on its hits, and is accepted if it gains enough
 * without the hits on which it is outbid. */

INLINE uint gather_work(const Method *method, const Event *event, const Grid *grid, Ring ring) {
    const Tiles tiles = tiles_within(event, grid, ring.x, ring.y, near_annulus(method, &ring).outer, false, 0);
    return work_class(tiles_end(&tiles));
}

INLINE uint weigh_again(const Event *event, const Scene *scene, const Ring *ring) {
    Uints total = 0;
    EACH_NEAR_ALONE (hits, *ring) {
        const Uints steps = candidate_steps(ring, hits.light, at_hits(scene->light, hits));
        note_steps(event, hits, steps);
        total += steps;
    }
    return lane_total(total);
}

/* Lists the waiting candidates that gain enough. In the first wave they get their near lists. */
INLINE void place_bids(const Method *method, const Event *event, const Scene *scene, const Grid *grid,
                       FAST uint *best_bid, uint n_waiting, bool is_first) {
    const uint bid_steps = BID_STEPS;
    TEAM_DEAL (i, n_waiting) {
        const uint index = event->waiting[i];
        Ring ring = event->rings[index];
        const float gain = ring_gain(&ring, is_first ? gather_near(method, event, scene, grid, &ring) : weigh_again(event, scene, &ring));
        if (!(gain > method->min_gain)) {
            if (is_first)
                forget_near(event, ring);
            continue;
        }
        const uint bid = bid_of(&ring, gain);
        EACH_NEAR_ALONE (hits, ring)
            FOR_HITS(hits, slot, offer, noted_steps(event, scene, ring, hits) > bid_steps ? (Ints)bid : 0,
                     counter_raise(best_bid + slot, (uint)offer));
        event->rings[index].first_near = ring.first_near;
        event->rings[index].n_near = ring.n_near;
        event->bids[index] = bid;
        LIST_IF(event, true, index);
    }
}

/* Those that lose wait for the next wave. */
INLINE void accept_winners(const Method *method, const Event *event, const Scene *scene,
                           FAST const uint *best_bid, uint n_bidders) {
    FAST Header *header = event->header;
    TEAM_DEAL (i, n_bidders) {
        const uint index = event->listed[i], bid = event->bids[index];
        const Ring ring = event->rings[index];
        Uints lost = 0;
        EACH_NEAR_ALONE (hits, ring)
            lost += at_hits(best_bid, hits) > (int)bid ? noted_steps(event, scene, ring, hits) : 0;
        const bool has_won = wins(method, bid, lane_total(lost));
        (has_won ? event->accepted : event->waiting)[counter_next(has_won ? &header->n_accepted : &header->n_waiting)] = index;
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
    SORT_BY_WORK(event->waiting, n_waiting, index, gather_work(method, event, &grid, event->rings[index]));
    for (uint wave = 0; wave < WAVES && n_waiting > 0; wave++) {
        const uint before = header->n_accepted;
        TEAM_CLEAR(best_bid, event->n_hits + LANES - 1);
        team_sync();
        place_bids(method, event, &scene, &grid, best_bid, n_waiting, wave == 0);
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
