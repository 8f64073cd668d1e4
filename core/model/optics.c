#include "core/model/optics.h"

/* The width stops following rings that are smaller than this share of the largest. */
#define LEAST_SIZE 0.2

/* Scattering stops growing below so many GeV/c. */
#define LEAST_MOMENTUM 0.1

Stretch stretch_of(Shape shape) {
    const double mean =
        sqrt(1 + shape.stretch_1 * shape.stretch_1 + shape.stretch_2 * shape.stretch_2);
    return (Stretch){mean + shape.stretch_1, shape.stretch_2, mean - shape.stretch_1};
}

Stretch unstretch_of(Shape shape) {
    return stretch_of((Shape){1, -shape.stretch_1, -shape.stretch_2});
}

double longer_axis(Shape shape) {
    const double square = shape.stretch_1 * shape.stretch_1 + shape.stretch_2 * shape.stretch_2;
    return sqrt(1 + square) + sqrt(square);
}

size_t patch_at(const Chart *chart, Point place) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; chart->n_patches > 1 && i < chart->n_patches; i++) {
        const Patch *patch = &chart->patches[i];
        const double dx = place.x - CLAMPED(place.x, patch->low[0], patch->high[0]);
        const double dy = place.y - CLAMPED(place.y, patch->low[1], patch->high[1]);
        if (dx * dx + dy * dy < least)
            least = dx * dx + dy * dy, nearest = i;
    }
    return nearest;
}

static double share_of_box(const Patch *patch, size_t axis, double coordinate) {
    return (coordinate - patch->low[axis]) / (patch->high[axis] - patch->low[axis]);
}

void chart_terms(const Patch *patch, size_t degree, Point place, double terms[MOST_TERMS]) {
    double powers[2][MOST_DEGREE + 1];
    for (size_t axis = 0; axis < 2; axis++) {
        double *own = powers[axis];
        const double u = 2 * share_of_box(patch, axis, axis ? place.y : place.x) - 1;
        own[0] = 1, own[1] = CLAMPED(u, -1, 1);
        for (int k = 2; k <= (int)degree; k++)
            own[k] = ((2 * k - 1) * own[1] * own[k - 1] - (k - 1) * own[k - 2]) / k;
    }
    for (size_t total = 0; total <= degree; total++)
        for (size_t power = 0; power <= total; power++)
            *terms++ = powers[0][total - power] * powers[1][power];
}

void chart_values(const Chart *chart, Point place, double values[N_OPTICS]) {
    memset(values, 0, N_OPTICS * sizeof *values);
    if (chart->n_patches == 0)
        return;
    const Patch *patch = &chart->patches[patch_at(chart, place)];
    double terms[MOST_TERMS] = {0};
    chart_terms(patch, chart->degree, place, terms);
    for (size_t term = 0; term < terms_up_to(chart->degree); term++)
        for (size_t map = 0; map < N_OPTICS; map++)
            values[map] += terms[term] * patch->terms[term][map];
}

int known_cell(const Patch *patch, size_t axis, double coordinate) {
    const double cell = 1 + (KNOWN_CELLS - 2) * share_of_box(patch, axis, coordinate);
    return cell >= 0 && cell < KNOWN_CELLS ? (int)cell : -1;
}

bool chart_knows(const Chart *chart, Point place) {
    if (chart->n_patches == 0)
        return true;
    const Patch *patch = &chart->patches[patch_at(chart, place)];
    const int column = known_cell(patch, 0, place.x);
    const int row = known_cell(patch, 1, place.y);
    return column >= 0 && row >= 0 && !((unsigned)patch->unknown[row] >> (unsigned)column & 1U);
}

static double factor_of(double logarithm) {
    return CLAMPED(exp(logarithm), 1 / WILDEST_SCALE, WILDEST_SCALE);
}

Outline outline_at(const Radiator *radiator, const Chart *optics, Point place) {
    const Point centre = {place.x + radiator->offset_x, place.y + radiator->offset_y};
    if (optics->n_patches == 0)
        return (Outline){centre, ROUND_SHAPE, 1, 1};
    double values[N_OPTICS];
    chart_values(optics, place, values);
    return (Outline){{centre.x + values[OPTIC_SHIFT_X], centre.y + values[OPTIC_SHIFT_Y]},
                     {factor_of(values[OPTIC_SCALE]),
                      CLAMPED(values[OPTIC_STRETCH_1], -WILDEST_STRETCH, WILDEST_STRETCH),
                      CLAMPED(values[OPTIC_STRETCH_2], -WILDEST_STRETCH, WILDEST_STRETCH)},
                     factor_of(values[OPTIC_PHOTONS]),
                     factor_of(values[OPTIC_WIDTH])};
}

Outline outline_of_track(const Radiator *radiator, const Chart *optics, const Batch *tracks,
                         size_t track) {
    Outline outline =
        outline_at(radiator, optics, (Point){tracks->track_x[track], tracks->track_y[track]});
    if (tracks->parts & PART_TRACK_SHAPES)
        outline.shape = (Shape){tracks->track_scale[track], tracks->track_stretch_1[track],
                                tracks->track_stretch_2[track]};
    return outline;
}

double log_size(const Radiator *radiator, double r) {
    return log(GREATER(r / cone_of(radiator, 0, 1).r, LEAST_SIZE));
}

double scattering_at(double momentum) {
    return 1 / GREATER(momentum, LEAST_MOMENTUM);
}

static double with_scattering(double spread, double scattering, double momentum) {
    return scattering > 0 ? sqrt(spread * spread + pow(scattering * scattering_at(momentum), 2))
                          : spread;
}

ExpectedRing expected_ring(const Radiator *radiator, const Outline *outline, double mass,
                           double momentum) {
    const Cone cone = cone_of(radiator, mass, momentum);
    const double by_size = radiator->width_slope != 0 && cone.r > 0
                               ? exp(radiator->width_slope * log_size(radiator, cone.r))
                               : 1;
    return (ExpectedRing){outline->shape.scale * cone.r,
                          outline->photons * radiator->photons * cone.light,
                          outline->width * by_size *
                              with_scattering(radiator->width, radiator->scattering, momentum)};
}

double centre_error(const Radiator *radiator, double momentum) {
    return with_scattering(radiator->track_error, radiator->track_scattering, momentum);
}
