#include "kernels/grid.h"

#include "tests/unit/unit.h"

#include <stdlib.h>

static float uniform(float low, float high) {
    return low + (high - low) * (float)drand48();
}

static bool holds(CellRange range, uint32_t cell) {
    return range.first <= cell && cell <= range.last;
}

/* From compact events to those so sparse that both axes fold many times. */
TEST(a_window_holds_every_hit_within_its_extent) {
    const Method method = {.max_radius = 22};
    for (int trial = 0; trial < 2000; trial++) {
        const float width = powf(10, uniform(0, 6));
        const float height = powf(10, uniform(0, 6));
        const uint32_t n_hits = (uint32_t)powf(10, uniform(0, 4));
        const Grid grid = make_grid(&method, (Bounds){-width, width, -height, height}, n_hits);
        assert_true(grid.x.size * grid.y.size < 2 * slot_count(n_hits));
        for (int pair = 0; pair < 100; pair++) {
            const float x = uniform(-width, width);
            const float y = uniform(-height, height);
            const float extent = uniform(1, 90);
            const Window window = window_around(&grid, x, y, extent);
            const uint32_t cell =
                cell_of(&grid, x + extent * uniform(-1, 1), y + extent * uniform(-1, 1));
            assert_true(holds(window.columns, cell % grid.x.size));
            assert_true(holds(window.rows, cell / grid.x.size));
            assert_true(window.columns.last < grid.x.size && window.rows.last < grid.y.size);
        }
    }
}

TEST(log_steps_is_good_to_its_stated_error) {
    for (int trial = 0; trial < 10000; trial++) {
        const float smaller = powf(10, uniform(-9, 1));
        const float larger = smaller * powf(10, uniform(0, 6));
        assert_near((float)log_steps(larger, smaller) * LOG_STEP, logf(larger / smaller), 0.061);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_window_holds_every_hit_within_its_extent),
                                       cmocka_unit_test(log_steps_is_good_to_its_stated_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
