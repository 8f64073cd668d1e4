/* Near lists: each ring's hits, with its light on them. They lie end to end in the column `near`.
 * The shape's own near.cl gives these:
 *
 *   gather_near(...)                 lists a candidate's hits, and returns their gain_steps
 *   EACH_NEAR(hits, ring)            takes a crew through a list, as Near
 *   EACH_NEAR_ALONE(hits, ring)      likewise one member
 *   near_terms(ring)                 the terms that this adds to a sum
 *   near_x, near_y(..., hits)        their places
 *   set_light(event, hits, light)    stores the ring's light on them
 *   at_hits(column, hits)            their values in a FAST column by slot
 *   FOR_HITS(hits, slot, value, of)  runs a statement for each, with its lane of the Ints `of`
 *   note_steps, noted_steps          keep their gain_steps while no light changes
 *   forget_near(event, ring)         may give back the room of the list last gathered */

INLINE Bearing near_bearing(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    return bearing_of(ring, near_x(event, scene, hits), near_y(event, scene, hits));
}

/* Computes and stores the ring's light on them. */
INLINE Floats shine(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    const Floats light = WHERE_LIT(
        hits.light, light_on(ring, near_x(event, scene, hits), near_y(event, scene, hits)));
    set_light(event, hits, light);
    return light;
}

#define add_to_hits(column, hits, amounts)                                                         \
    FOR_HITS(hits, slot, amount, amounts, (void)counter_add((column) + slot, amount))
