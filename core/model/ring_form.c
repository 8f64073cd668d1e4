#include "core/model/ring_form.h"

void form_add_hit(RingForm *form, Point offset, double r, double push, double pull) {
    const double distance = sqrt(offset.x * offset.x + offset.y * offset.y) + DBL_MIN;
    const Point way = {offset.x / distance, offset.y / distance};
    const double slopes[N_SHAPE_OPTICS] = {way.x, way.y, r, r * (way.x * way.x - way.y * way.y),
                                           2 * r * way.x * way.y};
    for (size_t i = 0; i < N_SHAPE_OPTICS; i++) {
        form->gradient[i] += push * slopes[i];
        for (size_t j = 0; j < N_SHAPE_OPTICS; j++)
            form->curvature[i][j] += pull * slopes[i] * slopes[j];
    }
}

void form_move(RingForm *form, const double optics[FORM_SIZE]) {
    for (size_t i = 0; i < FORM_SIZE; i++)
        for (size_t j = 0; j < FORM_SIZE; j++)
            form->gradient[i] += form->curvature[i][j] * optics[j];
}

void form_free(RingForm *form, double centre_variance, double scale_variance) {
    for (size_t own = 0; own <= OPTIC_SCALE; own++) {
        const double variance = own == OPTIC_SCALE ? scale_variance : centre_variance;
        const double give = variance / (1 + variance * form->curvature[own][own]);
        const double slope = form->gradient[own];
        double row[N_SHAPE_OPTICS];
        memcpy(row, form->curvature[own], sizeof row);
        for (size_t i = 0; i < N_SHAPE_OPTICS; i++) {
            form->gradient[i] -= give * row[i] * slope;
            for (size_t j = 0; j < N_SHAPE_OPTICS; j++)
                form->curvature[i][j] -= give * row[i] * row[j];
        }
    }
    for (size_t own = 0; own <= OPTIC_SCALE; own++) {
        const size_t variance = own == OPTIC_SCALE ? FORM_SCALE_VARIANCE : FORM_CENTRE_VARIANCE;
        form->gradient[variance] += (pow(form->gradient[own], 2) - form->curvature[own][own]) / 2;
        form->curvature[variance][variance] += pow(form->curvature[own][own], 2) / 2;
    }
}

void form_weigh(RingForm *form, double weight) {
    for (size_t i = 0; i < FORM_SIZE; i++) {
        form->gradient[i] *= weight;
        for (size_t j = 0; j < FORM_SIZE; j++)
            form->curvature[i][j] *= weight;
    }
}
