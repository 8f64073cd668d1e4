/* Marks a static function whose loop should use the processor's fma and wider vectors where it has
 * them. */
#ifndef ENNRING_BASE_HOT_LOOP_H
#define ENNRING_BASE_HOT_LOOP_H

/* Sanitizers are not yet set up when the choice is made. */
#if defined(__x86_64__) && !defined(ENNRING_SANITIZED)
#define HOT_LOOP __attribute__((target_clones("fma", "default")))
#else
#define HOT_LOOP
#endif

#endif
