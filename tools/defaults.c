/* Prints config/defaults.ini, from the table of keys. */
#include "core/config/printing.h"

int main(void) {
    static Config config;
    config_start(&config);
    puts("; Every key, with the value that it has where a file leaves it out. These values suit "
         "CBM's RICH,\n"
         "; with no map and with the common score of score.ini. `scripts/presets.py defaults` "
         "writes this file.\n"
         "; Lengths are in length_unit, which is um, mm, cm or m; so are hits whose file names no "
         "unit.\n"
         "; A sigma is one hit_sigma; densities are in hits per square sigma; gains and scores are "
         "natural\n"
         "; logarithms of likelihood ratios. docs/method.md has the formulas. Only `simulate` "
         "reads [toy].");
    config_explain(&config, stdout);
    return 0;
}
