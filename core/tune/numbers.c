#include "core/tune/numbers.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

double quantile(Numbers *numbers, double share) {
    if (numbers->count == 0)
        return NAN;
    size_t sorted = 1;
    while (sorted < numbers->count && numbers->items[sorted - 1] <= numbers->items[sorted])
        sorted++;
    if (sorted < numbers->count)
        gsl_sort(numbers->items, 1, numbers->count);
    return gsl_stats_quantile_from_sorted_data(numbers->items, 1, numbers->count, share);
}
