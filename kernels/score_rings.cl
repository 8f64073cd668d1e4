/* Give each hit to the ring that has most of it, and score the rings. */

/* A crew looks twice at a ring's hits: to choose its threshold, and to list those above it. */
INLINE void tally_rings(const Method *method, const Event *event, const Scene *scene,
                        uint n_accepted) {
    CREW_DEAL (i, n_accepted) {
        const Ring ring = event->rings[event->accepted[i]];
        const float floor = list_floor(method, radius_row(method, event->model, ring.r));
        Tally tally;
        Uints seen[SEEN_SUMS] = {0}, listed[LISTED_SUMS] = {0}, sectors = 0;
        EACH_NEAR (hits, ring)
            add_to_seen(seen, method, &ring, floor, near_bearing(event, scene, &ring, hits),
                        hits.light, at_hits(scene->light, hits));
        crew_sums(crews, seen, SEEN_SUMS, SEEN_GAIN, near_terms(ring), tally.seen);
        const float threshold = list_threshold(method, tally.seen);
        EACH_NEAR (hits, ring) {
            const Floats claim = claim_to(&ring, floor, hits.light, at_hits(scene->light, hits));
            sectors |= add_to_listed(listed, near_bearing(event, scene, &ring, hits),
                                     claim > threshold ? claim : 0.0F);
            FOR_HITS(hits, slot, owner, claim > threshold ? (Ints)(i + 1) : 0,
                     event->owner[slot] = LANES > 1 ? event->owner[slot] | owner : owner);
        }
        crew_sums(crews, listed, LISTED_SUMS, LISTED_SUMS, near_terms(ring), tally.listed);
        tally.sectors = crew_bits(crews, sectors);
        if (CREW_RANK == 0)
            event->tallies[i] = tally;
    }
    team_sync();
}

STEP void score_rings(STEP_PARAMETERS) {
    FAST Header *header = event->header;
    const uint n_accepted = header->n_accepted;
    const bool has_repeats = header->has_repeats;
    if (n_accepted == 0)
        return;
    TEAM_FOR (slot, event->n_hits + LANES)
        event->owner[slot] = 0;
    const Scene scene = open_scene(event, &room);
    tally_rings(method, event, &scene, n_accepted);
    TEAM_FOR (i, n_accepted) {
        const Ring ring = event->rings[event->accepted[i]];
        const Tally tally = event->tallies[i];
        Features features;
        const Rating rating = rate_ring(method, event->model, &ring, &tally, &features);
        const bool is_kept = rating.score != REJECTED;
        if (is_kept && event->wants_features)
            event->features[i] = features;
        event->ratings[i] = rating;
        event->scores[i] = rating.score;
        event->ids[i] = ring.id;
        event->ring_hits[i] = is_kept && !has_repeats ? (uint)tally.listed[LISTED_HITS] : 0;
        if (is_kept) {
            counter_next(&header->n_kept);
            counter_add(&header->n_members, event->ring_hits[i]);
        }
    }
    TEAM_FOR (i, -n_accepted % LANES) {
        event->scores[n_accepted + i] = REJECTED;
        event->ids[n_accepted + i] = event->ring_hits[n_accepted + i] = 0;
    }
    team_sync();
    /* By input position, so that a repeated hit counts each time. */
    TEAM_FOR (hit, has_repeats ? event->n_hits : 0) {
        const uint owner = event->owner[event->slot_of[hit]];
        if (owner > 0 && event->scores[owner - 1] != REJECTED) {
            counter_next(&event->ring_hits[owner - 1]);
            counter_next(&header->n_members);
        }
    }
    team_sync();
    /* All teams queue for this counter, which would hold up a step as short as list_hits. */
    if (IS_LEADER && header->n_kept > 0)
        header->start =
            atomic_add(event->output_end,
                       header->n_kept * ring_words(event->wants_features) + header->n_members);
}
