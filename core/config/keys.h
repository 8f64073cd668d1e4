/* The table of keys: all that is declared of each. tools/defaults.c prints it as
 * config/defaults.ini.
 *
 * A row has the name, the kind, the value of a key that is left out, the lowest and the highest
 * value, and the meaning, which is empty where the row above gives it. A key that `tune` varies
 * ends with its step:
 *
 *   SMOOTH(step, shift, low, high)    a usual change multiplies value + shift by exp(step)
 *   EFFORT(factor, term, low, high)   the next dearer value is value * factor + term */
#ifndef ENNRING_CONFIG_KEYS_H
#define ENNRING_CONFIG_KEYS_H

// clang-format off
/* [detector]: what `tune` measures. */
#define DETECTOR_KEYS(X)                                                                           \
    X(hit_sigma, LENGTH, 0.26, 1e-9, 1e9,                                                          \
      "A hit's spread about its ring. Raising it keeps more of a blurred ring's hits, and "        \
      "more noise.")                                                                               \
    X(min_radius, LENGTH, 2.15, 1e-9, 1e9,                                                         \
      "Raising it removes ghosts made of clusters, and loses the rings of slow particles.")        \
    X(max_radius, LENGTH, 5.8, 1e-9, 1e9,                                                          \
      "Raising it finds larger rings, and spreads the seeds over more radii.")                     \
    X(nominal_radius, LENGTH, 4.71, 0, 1e9,                                                        \
      "The usual radius; it never enters a reported fit. Raising it favours larger rings in "      \
      "crowded places. Outside the radius range, the middle of the range is used.")                \
    X(radius_spread, NUMBER, 0.0697, 1e-3, 1e3,                                                    \
      "The usual spread about nominal_radius, as a share of it. Raising it keeps more rings "      \
      "of unusual size, and more ghosts. Both count for little beside a class's measured "         \
      "radii.")                                                                                    \
    X(photon_tails, NUMBER, 0, 0, 1,                                                               \
      "The share of a ring's photons that lie in a wider tail. Identification expects them "       \
      "there.")                                                                                    \
    X(crosstalk, NUMBER, 0, 0, 2,                                                                  \
      "The hits that crosstalk adds for each photon. Identification divides by 1 + crosstalk.")    \
    X(time_window, NUMBER, 20, 1e-6, 1e9,                                                          \
      "The longest time, in ns, that a ring's hits may span. Raising it keeps late hits, and "     \
      "mixes collisions that follow closely.")                                                     \
    X(centre_error_scale, NUMBER, 1, 0.1, 10,                                                      \
      "Factors on the errors of the circle fit, for foreign hits and for rings that are no "       \
      "circles.")                                                                                  \
    X(radius_error_scale, NUMBER, 1, 0.1, 10, "")                                                  \
    X(camera_map, COUNT, 1, 0, 1,                                                                  \
      "0 ignores the map of the camera.")                                                          \
    X(loose_hits, NUMBER, 0, 0, 1e9,                                                               \
      "The hits an event that no ring listed at the tuning, or 0. `tune --update` sets "           \
      "noise_factor to a run's over that. It multiplies the noise that identification expects.")   \
    X(noise_factor, NUMBER, 1, 0.01, 100, "")                                                      \
    X(optics, COUNT, 1, 0, 1,                                                                      \
      "0 ignores the warp and the radiators' maps, and keeps `tune` from learning them.")          \
    X(mask_radius, LENGTH, 0, 0, 1e9,                                                              \
      "Hits this close to a masked pixel, in x and in y, are left out.")

/* [search]: what `tune` chooses. */
#define SEARCH_KEYS(X)                                                                             \
    X(seeds, NUMBER, 14, 0.5, 200,                                                                 \
      "The seeds among as many hits as a usual ring has, in each round after the first. "          \
      "Raising it finds more faint and unusual rings, for time.",                                  \
      EFFORT(1.5, 0, 2, 100))                                                                      \
    X(first_seeds, NUMBER, 4, 0.5, 200,                                                            \
      "The same in the first round. Raising it finds more rings early, for time.",                 \
      EFFORT(1.5, 0, 1, 30))                                                                       \
    X(rounds, COUNT, 3, 1, 16,                                                                     \
      "Each round searches the hits that are left. Raising it finds rings under other rings, "     \
      "for time.",                                                                                 \
      EFFORT(1, 1, 1, 6))                                                                          \
    X(refits, COUNT, 1, 1, 32,                                                                     \
      "Refits of all rings in each round, and more after the last. Raising them sharpens "         \
      "overlapping rings, for time.",                                                              \
      EFFORT(1, 1, 1, 3))                                                                          \
    X(final_refits, COUNT, 2, 0, 32, "", EFFORT(1, 1, 0, 4))                                       \
    X(min_gain, NUMBER, 2.7, 0, 1e6,                                                               \
      "The gain that a candidate needs. Raising it saves time, and leaves faint rings' hits "      \
      "to pollute others.",                                                                        \
      SMOOTH(0.3, 1.5, 0, 20))                                                                     \
    X(keep_gain, NUMBER, 1, 0, 100,                                                                \
      "The gain that a ring needs to stay for the next round, for each photon of a usual "         \
      "ring. The others compete again. Raising it mends more early mistakes, for time.",           \
      SMOOTH(0.2, 0.1, 0, 3))                                                                      \
    X(noise_density, NUMBER, 0.000559, 1e-9, 10,                                                   \
      "The background that is always assumed. Raising it removes ghosts in empty places, and "     \
      "faint rings.",                                                                              \
      SMOOTH(0.35, 0, 1e-8, 1))                                                                    \
    X(light_width, NUMBER, 1.55, 0.5, 10,                                                          \
      "The width of a faint ring's light, in its class's spreads. Raising it makes hit lists "     \
      "more complete and less pure.",                                                              \
      SMOOTH(0.07, 0, 0.8, 4))                                                                     \
    X(light_narrowing, NUMBER, 0.52, 0, 1,                                                         \
      "The share of that width that a ring loses by a usual ring's photons, down to half. "        \
      "Raising it makes bright rings' hit lists purer and less complete. 0 suits rings that "      \
      "are all equally sharp.",                                                                    \
      SMOOTH(0.15, 0.1, 0, 0.8))                                                                   \
    X(local_background, NUMBER, 0.25, 0, 10,                                                       \
      "The share of the unexplained hits near a ring that counts as its background. Raising "      \
      "it removes ghosts in crowded places, and rings there too.",                                 \
      SMOOTH(0.3, 0.05, 0, 1.5))                                                                   \
    X(price_slope, NUMBER, 1.25, 0, 10,                                                            \
      "What an unusual radius costs: this times the logarithm of how much rarer it is than "       \
      "the usual one, counted up to 1.5. Raising it removes ghosts, and slow particles.",          \
      SMOOTH(0.3, 0.2, 0, 4))                                                                      \
    X(ellipticity, NUMBER, 0.0391, 0, 0.2,                                                         \
      "The usual (a - b) / (a + b) of a ring, along each of two directions. Raising it "           \
      "follows distorted rings better, and lets a ring bend toward others' hits. 0 fits "          \
      "circles.",                                                                                  \
      SMOOTH(0.25, 0.002, 0, 0.15))                                                                \
    X(photon_pull, NUMBER, 0.7, 0, 0.9,                                                            \
      "The share of a ring's photons above its class's that a refit leaves out. Raising it "       \
      "keeps a bright ring from taking its neighbours' hits, and suits a class whose rings "       \
      "are equally bright.",                                                                       \
      SMOOTH(0.2, 0.2, 0, 0.9))                                                                    \
    X(list_floor, NUMBER, 0.035, 0, 10,                                                            \
      "Light that is added to each hit when it is listed, as a share of a usual ring's peak. "     \
      "Raising it leaves the hits at a ring's edge out of its list, while the fit keeps them.",    \
      SMOOTH(0.35, 0.01, 0, 1))                                                                    \
    X(sure_share, NUMBER, 0.73, 0.45, 0.999,                                                       \
      "A ring lists only the hits of which it has sure_share, if they are enough: list_share "     \
      "of its photons, and one Poisson error more. If not, it lowers that threshold in steps. "    \
      "Raising the first or lowering the second makes lists purer and shorter.",                   \
      SMOOTH(0.05, 0, 0.55, 0.95))                                                                 \
    X(list_share, NUMBER, 0.5, 0, 1, "", SMOOTH(0.1, 0, 0.2, 0.9))                                 \
    X(vote_tolerance, NUMBER, 2.8, 1, 20,                                                          \
      "How near a circle a hit must be to vote for it, in its class's spreads. Raising it "        \
      "forgives a wrong radius, needs fewer circles, and counts more foreign hits.",               \
      SMOOTH(0.15, 0, 2, 4.2))                                                                     \
    X(min_hits, COUNT, 5, 4, 1e6,                                                                  \
      "The fewest distinct hits of a ring. Raising it removes ghosts, and faint rings.")           \
    X(min_score, NUMBER, 8.68, -1e6, 1e6,                                                          \
      "The score that a ring needs. Raising it removes ghosts, and faint rings.")                  \
    X(keep_pairs, COUNT, 0, 0, 1,                                                                  \
      "1: report a ring that is flagged as a likely pair whatever its score. Such a ring has "     \
      "the hits of two, so it counts as a ghost, and a learned score is low for it.")

/* [map], before its rows and those of the mask. */
#define MAP_KEYS(X)                                                                                \
    X(map_x, LENGTH, 0, -1e9, 1e9,                                                                 \
      "The corner of the map's first cell, and the side of a cell.")                               \
    X(map_y, LENGTH, 0, -1e9, 1e9, "")                                                             \
    X(map_cell, LENGTH, 0, 0, 1e9, "")

/* [score], before its weights. */
#define SCORE_KEYS(X)                                                                              \
    X(learned_score, COUNT, 1, 0, 1,                                                               \
      "0 takes a ring's gain as its score, in place of the network's.")                            \
    X(learned_event_hits, COUNT, 0, 0, 1e9,                                                        \
      "The mean hits of the events that the score was trained on, or 0. `find` warns of far "      \
      "more crowded ones.")

/* [toy]: only the simulator reads these. */
#define TOY_KEYS(X)                                                                                \
    X(camera_min_x, LENGTH, -100, -1e9, 1e9,                                                       \
      "The camera's edges.")                                                                       \
    X(camera_max_x, LENGTH, 100, -1e9, 1e9, "")                                                    \
    X(camera_min_y, LENGTH, 113.2, -1e9, 1e9, "")                                                  \
    X(camera_max_y, LENGTH, 173, -1e9, 1e9, "")                                                    \
    X(round_camera, COUNT, 0, 0, 1,                                                                \
      "1: only the ellipse within those edges is live.")                                           \
    X(cameras, COUNT, 2, 1, 2,                                                                     \
      "2: a second camera is the mirror image in y = 0.")                                          \
    X(pixel_pitch, LENGTH, 0.6125, 1e-9, 1e9,                                                      \
      "The distance between pixel centres.")                                                       \
    X(hexagonal, COUNT, 0, 0, 1,                                                                   \
      "1: pixels are packed hexagonally, with one at the camera's centre, and there are no "       \
      "tubes.")                                                                                    \
    X(tube_pixels, COUNT, 8, 1, 1e6,                                                               \
      "Pixels along a tube's side, and the dead strip between tubes.")                             \
    X(tube_gap, LENGTH, 0.4, 0, 1e9, "")                                                           \
    X(primary_rings, NUMBER, 10, 0, 1e5,                                                           \
      "Mean numbers of rings in an event. Secondaries are dimmer, more blurred, closer "           \
      "together and often in pairs. Slow rings are smaller than smallest_ring.")                   \
    X(secondary_rings, NUMBER, 48, 0, 1e5, "")                                                     \
    X(slow_rings, NUMBER, 12, 0, 1e5, "")                                                          \
    X(fewest_primaries, COUNT, 0, 0, 1e5,                                                          \
      "Bounds on the number of primaries.")                                                        \
    X(most_primaries, COUNT, 1000000, 0, 1e6, "")                                                  \
    X(smallest_ring, LENGTH, 4.35, 1e-9, 1e9,                                                      \
      "The range of radii, and the mean photons of the largest ring; photons go with the "         \
      "radius squared.")                                                                           \
    X(largest_ring, LENGTH, 5.1, 1e-9, 1e9, "")                                                    \
    X(photons, NUMBER, 35, 0, 1e4, "")                                                             \
    X(radius_scatter, NUMBER, 0, 0, 0.1,                                                           \
      "A Gaussian spread on top of that range, as a share of the radius.")                         \
    X(photon_blur, LENGTH, 0.15, 0, 1e9,                                                           \
      "A photon's spread before it meets a pixel, and a ring's mean b / a.")                       \
    X(axis_ratio, NUMBER, 0.92, 0.5, 1, "")                                                        \
    X(centre_x, LENGTH, 0, -1e9, 1e9,                                                              \
      "The mean and the spread of the ring centres.")                                              \
    X(centre_y, LENGTH, 130, -1e9, 1e9, "")                                                        \
    X(centre_spread_x, LENGTH, 55, 0, 1e9, "")                                                     \
    X(centre_spread_y, LENGTH, 14, 0, 1e9, "")                                                     \
    X(beam_share, NUMBER, 0, 0, 1,                                                                 \
      "A fixed beam: the share of the events that have its ring, of largest_ring, and the "        \
      "spread of that ring's centre about (centre_x, centre_y).")                                  \
    X(beam_spot, LENGTH, 0, 0, 1e9, "")                                                            \
    X(noise_hits, NUMBER, 130, 0, 1e6,                                                             \
      "Mean numbers of noise hits, of clusters where a charged particle crosses a tube, and "      \
      "of a cluster's hits.")                                                                      \
    X(clusters, NUMBER, 0, 0, 1e5, "")                                                             \
    X(cluster_hits, NUMBER, 8, 0, 1e3, "")                                                         \
    X(time_spread, NUMBER, 1, 0, 1e9,                                                              \
      "The spread of a collision's hit times in a time slice, in ns.")                             \
    X(pixel_crosstalk, NUMBER, 0, 0, 1,                                                            \
      "The chance that a hit fires a neighbouring pixel too.")                                     \
    X(scattered_hits, NUMBER, 0, 0, 1e3,                                                           \
      "The mean number of photons that a ring's particle scatters around it, and the share of "    \
      "particles that cross the camera and leave a cluster at the centre of their ring.")          \
    X(crossing_share, NUMBER, 0, 0, 1, "")                                                         \
    X(hot_pixels, COUNT, 0, 0, 1e4,                                                                \
      "Pixels that fire in a quarter of the events.")                                              \
    X(tracks, NUMBER, 0, 0, 1e5,                                                                   \
      "The mean number of tracks that pass the radiators, and the range of their momenta in "      \
      "GeV/c.")                                                                                    \
    X(lowest_momentum, NUMBER, 3, 1e-3, 1e6, "")                                                   \
    X(highest_momentum, NUMBER, 50, 1e-3, 1e6, "")                                                 \
    X(measured_events, COUNT, 0, 0, 1,                                                             \
      "1: also make what `tune` measured: the rings of the classes, the hot pixels of the "        \
      "mask, and noise and dead areas as the map has them.")

/* [class.NAME] and [radiator.NAME]. The manual explains these, and what stands for one that is left
 * out. A list has N_QUANTILES values, at even steps of probability from 0 to 1. */
#define CLASS_KEYS(X)                                                                              \
    X(min_radius, LENGTH, NAN, 1e-9, 1e9, "")                                                      \
    X(max_radius, LENGTH, NAN, 1e-9, 1e9, "")                                                      \
    X(nominal_radius, LENGTH, NAN, 0, 1e9, "")                                                     \
    X(radius_spread, NUMBER, NAN, 1e-3, 1e3, "")                                                   \
    X(spread, NUMBER, NAN, 0.1, 10, "")                                                            \
    X(photons, NUMBER, NAN, 0, 1e4, "")                                                            \
    X(photon_slope, NUMBER, NAN, 0, 4, "")                                                         \
    X(chi2_scale, NUMBER, NAN, 0.01, 100, "")                                                      \
    X(chi2_freedom, NUMBER, NAN, 0.01, 100, "")                                                    \
    X(rings, NUMBER, NAN, 0, 1e5, "")
#define CLASS_LISTS(X) X(radii, LENGTH, NAN, 1e-9, 1e9, "")

#define RADIATOR_KEYS(X)                                                                           \
    X(refractive_index, NUMBER, NAN, 1.0000001, 3, "")                                             \
    X(focal_length, LENGTH, NAN, 1e-9, 1e9, "")                                                    \
    X(photons, NUMBER, NAN, 0, 1e4, "")                                                            \
    X(width, LENGTH, NAN, 1e-9, 1e9, "")                                                           \
    X(width_slope, NUMBER, NAN, -2, 2, "")                                                         \
    X(scattering, LENGTH, NAN, 0, 1e9, "")                                                         \
    X(track_scattering, LENGTH, NAN, 0, 1e9, "")                                                   \
    X(track_error, LENGTH, NAN, 0, 1e9, "")                                                        \
    X(radius_error, NUMBER, NAN, 0, 0.5, "")                                                       \
    X(seam_x, LENGTH, NAN, -1e9, 1e9, "")                                                          \
    X(seam_y, LENGTH, NAN, -1e9, 1e9, "")                                                          \
    X(offset_x, LENGTH, NAN, -1e9, 1e9, "")                                                        \
    X(offset_y, LENGTH, NAN, -1e9, 1e9, "")

/* A class's keys in [toy]. */
#define CLASS_TOY_KEYS(X)                                                                          \
    X(light, NUMBER, NAN, 0, 1e4, "")                                                              \
    X(count_scatter, NUMBER, NAN, 0, 1e4, "")                                                      \
    X(companions, NUMBER, NAN, 0, 1, "")                                                           \
    X(smeared, NUMBER, NAN, 0, 1, "")                                                              \
    X(blur, LENGTH, NAN, 0, 1e9, "")
#define CLASS_TOY_LISTS(X) X(brightness, NUMBER, NAN, 0, 1e3, "")
// clang-format on

#endif
