/* Seeds that are searched side by side take as long as the slowest, so they should be alike. Their
 * order changes no result. */

/* A bundle's seeds walk all their neighbours together, so those seeds should lie close. They are
 * taken along a path that winds through strips of the grid, a block at a time. */
enum { BLOCK_ROWS = 4, BLOCK_COLUMNS = 2 };

INLINE uint block_on_path(const Grid *grid, uint strip_blocks, Point seed) {
    const uint strip = folded_cell(&grid->y, seed.y) / BLOCK_ROWS;
    const uint along = folded_cell(&grid->x, seed.x) / BLOCK_COLUMNS;
    return strip * strip_blocks + (strip % 2 ? strip_blocks - 1 - along : along);
}

/* Single seeds should have about equally many neighbours. The most crowded come first. */
enum { CROWDS = 32, HITS_A_CROWD = 8 };

INLINE uint crowd_of(const Method *method, const Event *event, const Grid *grid, Point seed) {
    const Tiles tiles =
        tiles_within(event, grid, seed, method->reach, 1, event->unexplained_before);
    return CROWDS - 1 - min(tiles_end(&tiles) / HITS_A_CROWD, CROWDS - 1U);
}

/* Fills seed_path, by a counting sort. */
INLINE void order_seeds(const Method *method, const Event *event, const Grid *grid,
                        const Round *round, uint n_seeds, SHARED uint *shared) {
    __global uint *start = event->block_start;
    if (n_seeds <= (SEEDS > 1 ? LANES : 32)) {
        TEAM_FOR (seed, n_seeds)
            event->seed_path[seed] = seed;
        team_sync();
        return;
    }
    const uint strip_blocks = (grid->x.size + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
    const uint n_blocks =
        SEEDS > 1 ? strip_blocks * ((grid->y.size + BLOCK_ROWS - 1) / BLOCK_ROWS) : CROWDS;
    TEAM_FOR (block, n_blocks)
        start[block] = 0;
    team_sync();
    TEAM_FOR (seed, n_seeds) {
        const Point at = event->unexplained[round->first_seed + seed * round->seed_stride];
        const uint block =
            SEEDS > 1 ? block_on_path(grid, strip_blocks, at) : crowd_of(method, event, grid, at);
        event->seed_block[seed] = block;
        counter_next(&start[block]);
    }
    team_prefix_sum(shared, start, n_blocks);
    TEAM_FOR (seed, n_seeds)
        event->seed_path[counter_next(&start[event->seed_block[seed]])] = seed;
    team_sync();
}
