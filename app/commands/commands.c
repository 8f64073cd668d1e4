#include "app/commands/commands.h"

#define SUMMARY (TAKES(JSON) | TAKES(QUIET) | TAKES(HELP))
#define PRESET (TAKES(CONFIG) | TAKES(SET))
#define HARDWARE (TAKES(DEVICE) | TAKES(CORES) | TAKES(SUB_DEVICES) | TAKES(BATCH_SIZE))
#define TEXT (TAKES(FORMAT) | TAKES(COLUMNS) | TAKES(TIME_UNIT) | TAKES(TRACKS))
#define SELECTION (TAKES(EVENTS) | TAKES(SHARD))
#define FITS (TAKES(VALIDATE) | TAKES(ELLIPSE))
#define WRITES (TAKES(OUTPUT) | TAKES(FORCE))
#define WRITES_DATA (WRITES | TAKES(COMPRESS))

const Command COMMANDS[] = {
    {"find", "INPUT... -o OUT", "find rings, and identify tracks",
     "An INPUT is HDF5, CbmRoot's standalone text, a table, or legacy files or their folder.\n"
     "OUT ends in .h5, .csv or .tsv. Every ring is validated unless --validate says otherwise.",
     run_find, 1, SIZE_MAX,
     SUMMARY | PRESET | HARDWARE | TEXT | SELECTION | FITS | WRITES_DATA | TAKES(STRICT) |
         TAKES(LENIENT) | TAKES(DRY_RUN) | TAKES(LENGTH_UNIT),
     TAKES(OUTPUT)},
    {"tune", "INPUT... -o OUT.ini", "make a configuration for a detector from its events",
     "It needs only hits, and uses truth if there is any. Of --config it takes the radiators and "
     "the\nmask. What --set gives stays so, with lengths in the unit of the events.",
     run_tune, 1, SIZE_MAX,
     SUMMARY | PRESET | HARDWARE | TEXT | SELECTION | WRITES | TAKES(LENGTH_UNIT) |
         TAKES(MAX_GHOSTS) | TAKES(SECONDS) | TAKES(EFFORT) | TAKES(FAST) | TAKES(UPDATE) |
         TAKES(SEED),
     TAKES(OUTPUT)},
    {"qa", "INPUT [RINGS] -o REPORT.html", "judge the rings of events that have no truth",
     "The configuration is --config, or else the one that RINGS was made with.", run_qa, 1, 2,
     SUMMARY | PRESET | HARDWARE | TEXT | WRITES | TAKES(LENGTH_UNIT), 0},
    {"compare", "INPUT | A.h5 B.h5", "compare a device with the reference finder, or two results",
     "Rings and hit lists must agree bit for bit, or within --tolerance. If not, the exit status "
     "is 3.",
     run_compare, 1, SIZE_MAX, SUMMARY | PRESET | HARDWARE | TEXT | SELECTION | TAKES(TOLERANCE),
     0},
    {"bench", "INPUT...", "measure throughput by device and core count",
     "--cores and --device take lists: --cores 1,2,4 --device cpu,reference,gpu. --count is the\n"
     "events of a run, per core in weak scaling. Rings are validated only with --validate.\n"
     "-o may be repeated, and takes .csv, .json and .svg.",
     run_bench, 1, SIZE_MAX,
     SUMMARY | PRESET | HARDWARE | TEXT | SELECTION | FITS | WRITES_DATA | TAKES(COUNT) |
         TAKES(SCALING) | TAKES(SPLIT) | TAKES(FILE_TO_FILE) | TAKES(REPEATS),
     0},
    {"evaluate", "SAMPLE RINGS [-o REPORT.html]",
     "measure efficiency, ghosts, resolution and identification against truth",
     "SAMPLE is HDF5 with truth, or a legacy folder with its truth files.", run_evaluate, 2,
     SIZE_MAX, SUMMARY | TEXT | WRITES | TAKES(MIN_RADIUS), 0},
    {"simulate", "-o OUT --count N --seed S", "make events with truth",
     "The preset's [toy] keys describe the camera and its rings. --count is 100 by default.",
     run_simulate, 0, 0,
     SUMMARY | PRESET | WRITES_DATA | TAKES(COUNT) | TAKES(SEED) | TAKES(SLICE) | TAKES(SPACING) |
         TAKES(START_TIME),
     TAKES(OUTPUT)},
    {"show", "INPUT [RINGS] --event ID -o OUT.svg", "draw events",
     "Several --event, or --count events from each on, share a page.", run_show, 1, 2,
     SUMMARY | PRESET | TEXT | WRITES | TAKES(EVENT) | TAKES(REGION) | TAKES(COUNT), TAKES(OUTPUT)},
    {"convert", "INPUT... -o OUT", "write events in another format",
     "OUT ends in .h5, .txt (CbmRoot's standalone form), .csv or .tsv, the last three perhaps "
     "with\n"
     ".gz, or in a slash for a legacy folder.",
     run_convert, 1, SIZE_MAX, SUMMARY | TEXT | SELECTION | WRITES_DATA | TAKES(LENGTH_UNIT),
     TAKES(OUTPUT)},
    {"merge", "PART... -o OUT", "join the results of --shard or --events",
     "The parts may come in any order. One that is missing, doubled or foreign is named.",
     run_merge, 1, SIZE_MAX, SUMMARY | WRITES_DATA, TAKES(OUTPUT)},
    {"info", "FILE", "check a file of events or results, and describe it", NULL, run_info, 1,
     SIZE_MAX, SUMMARY | TEXT, 0},
    {"devices", "", "list the OpenCL devices", NULL, run_devices, 0, 0, SUMMARY, 0}};

const size_t N_COMMANDS = LENGTH_OF(COMMANDS);
