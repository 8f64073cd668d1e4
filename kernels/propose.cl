/* Selection is a chain, so all that needs no light is worked out before it, side by side, for the
 * candidates that may gain enough. */

INLINE void propose(const Method *method, const Event *event, const Grid *grid, float min_gain,
                    uint n_candidates, SHARED uint *shared) {
    team_sync();
    TEAM_KEEP(index, n_candidates + 1,
              index < n_candidates && event->candidates[index].gain > min_gain,
              event->hopeful_before, place, event->hopeful[place] = index)
    team_sync();
    const uint count = event->hopeful_before[n_candidates];
    TEAM_FOR (place, count) {
        const Candidate candidate = event->candidates[event->hopeful[place]];
        event->proposals[place].view =
            view_of(map_of(event), candidate.x, candidate.y, candidate.r);
    }
    TEAM_FOR (place, count) {
        const Candidate candidate = event->candidates[event->hopeful[place]];
        const Ring ring = ring_of(method, candidate, event->proposals[place].view);
        event->level[place] = gain_level(candidate.gain);
        event->proposals[place] = (Proposal){
            {shape_of(method, &ring)},    ring.view,     ring.r, ring.background, ring.photons,
            radius_price(method, ring.r), candidate.seed};
    }
    TEAM_FOR (place, count) {
        const Shape shape = event->proposals[place].glow.shape;
        event->proposals[place].glow.tiles = tiles_around(event, grid, &shape, LANES);
    }
    if (IS_LEADER)
        event->header->n_proposals = count;
}
