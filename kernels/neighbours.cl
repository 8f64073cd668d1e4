/* A seed's neighbours: the open hits within its reach. One member of the team has them all.
 * The shape's own neighbours.cl gives these:
 *
 *   find_neighbours(...)   prepares the walks below, for the seed of one lane
 *   poll(...)              adds their votes for one block of circles, in the hits' order, and
 *                          returns their number
 *   weigh(...)             adds them to the net's sums, and returns the number of terms */

/* The hits that are still searched, in canonical order. */
typedef struct {
    FAST float *x, *y;
    FAST uint *before; /* by slot: those in earlier slots */
} OpenHits;

INLINE void add_votes(float8 *votes, float x, float y, float z, float twice_z) {
    ADD_VOTES(float8, votes, x, y, z, twice_z, (float8)(FAN_COSINES), (float8)(FAN_SINES));
}
