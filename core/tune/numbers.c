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

Interval densest_third(Numbers *numbers) {
    Interval densest = {quantile(numbers, 0), INFINITY};
    for (size_t first = 0, last = numbers->count / 3; last < numbers->count; first++, last++)
        if (numbers->items[last] - numbers->items[first] < densest.high - densest.low)
            densest = (Interval){numbers->items[first], numbers->items[last]};
    return densest;
}
