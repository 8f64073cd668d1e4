#include "app/bench/report.h"

#include "app/console.h"
#include "app/setup.h"

#include <stdlib.h>

static double speed_up(const Point *point) {
    return point->rate / point->base->rate;
}

static double efficiency(const Point *point) {
    return speed_up(point) * point->base->cores / point->cores;
}

/* Half the range of the runs, as a share of their median. */
static double spread(const Point *point) {
    return (point->highest_rate - point->lowest_rate) / 2 / point->rate;
}

static double hit_rate(const Point *point) {
    return point->rate * (double)point->n_hits / (double)point->n_events;
}

bool has_same_bits(const Study *study) {
    for (size_t i = 1; i < study->points.count; i++)
        if (study->points.items[i].checksum != study->points.items[0].checksum)
            return false;
    return true;
}

static json_t *point_json(const Point *point) {
    char checksum[24];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, point->checksum);
    json_t *entry = json_pack(
        "{so so so si si sI sI so so so so so so so so ss}", "device", text_value(point->device),
        "device_name", text_value(point->hardware.device), "driver",
        text_value(point->hardware.driver), "cores", (int)point->cores, "sub_devices",
        (int)point->sub_devices, "events", point->n_events, "hits", point->n_hits,
        "events_per_second", number_value(point->rate), "lowest_events_per_second",
        number_value(point->lowest_rate), "highest_events_per_second",
        number_value(point->highest_rate), "spread", number_value(spread(point)), "hits_per_second",
        number_value(hit_rate(point)), "us_per_event", number_value(1e6 / point->rate), "speed_up",
        number_value(speed_up(point)), "efficiency", number_value(efficiency(point)), "checksum",
        checksum);
    for (size_t stage = 0; ennring_stage_name(stage); stage++) {
        char key[32];
        snprintf(key, sizeof key, "%s_us", ennring_stage_name(stage));
        entry = with_fields(
            entry, json_pack("{so}", key, number_value(1e6 * point->stage_seconds[stage])));
    }
    return entry;
}

json_t *study_json(const Study *study) {
    json_t *points = json_array();
    char *configuration = NULL;
    Error error;
    bool ok = !ennring_config_text(study->context->config, &configuration, &error);
    for (size_t i = 0; ok && i < study->points.count; i++)
        ok = json_array_append_new(points, point_json(&study->points.items[i])) == 0;
    json_t *all =
        !ok ? NULL
            : json_pack("{sO sb ss so si so ss ss sI sI sb so}", "points", points, "same_bits",
                        has_same_bits(study), "program_version", ennring_version(), "processor",
                        text_value(study->processor), "allowed_cores", (int)ennring_allowed_cores(),
                        "input", text_value(study->options->paths[0]), "scaling",
                        study->is_weak ? "weak" : "strong", "timing",
                        study->is_file_to_file ? "file" : "memory", "repeats", study->repeats,
                        "validate", (json_int_t)study->finding.validate_every, "ellipse",
                        study->finding.ellipse, "configuration", text_value(configuration));
    json_decref(points);
    ennring_text_free(configuration);
    return all;
}

/* A row stays on one line, and a spreadsheet takes no text for a formula. */
static void write_cell(FILE *stream, const json_t *value) {
    if (json_is_string(value)) {
        fputs(strspn(json_string_value(value), "=+-@\t\r") > 0 ? "\"'" : "\"", stream);
        for (const char *letter = json_string_value(value); *letter; letter++) {
            if (*letter == '"')
                fputc('"', stream);
            fputc(*letter == '\n' ? ';' : *letter, stream);
        }
        fputc('"', stream);
    } else if (!json_is_null(value)) {
        json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    }
}

static void write_row(FILE *stream, json_t *point, json_t *study, bool is_header) {
    json_t *objects[] = {point, study};
    const char *separator = "";
    for (size_t i = 0; i < LENGTH_OF(objects); i++) {
        const char *key;
        json_t *value;
        json_object_foreach(objects[i], key, value) {
            if (json_is_array(value))
                continue;
            fprintf(stream, "%s%s", separator, is_header ? key : "");
            if (!is_header)
                write_cell(stream, value);
            separator = ",";
        }
    }
    fputc('\n', stream);
}

void write_study_csv(FILE *stream, json_t *study) {
    const json_t *points = json_object_get(study, "points");
    write_row(stream, json_array_get(points, 0), study, true);
    for (size_t i = 0; i < json_array_size(points); i++)
        write_row(stream, json_array_get(points, i), study, false);
}

static void print_conditions(const Study *study) {
    const char *config = option_text(study->options, OPT_CONFIG);
    const Words *overrides = &study->options->values[OPT_SET];
    printf("ennring %s on %s; %u cores allowed\nconfiguration: %s", ennring_version(),
           study->processor, ennring_allowed_cores(), config ? config : "cbm");
    for (size_t i = 0; i < overrides->count; i++)
        printf(", %s", overrides->items[i]);
    printf("; %s validation; %s scaling, %s; medians of %d runs\n",
           (json_int_t)study->finding.validate_every ? "with" : "no",
           study->is_weak ? "weak" : "strong",
           study->is_file_to_file ? "file to file" : "memory to memory", (int)study->repeats);
    for (const Point *point = study->points.items;
         point < study->points.items + study->points.count; point++)
        if (point == study->points.items || point->device != point[-1].device)
            printf("%s: %s (driver: %s)\n", point->device, point->hardware.device,
                   point->hardware.driver);
}

void print_study(const Study *study) {
    const Point *end = study->points.items + study->points.count;
    print_conditions(study);
    puts("\ndevice     cores  parts     events    events/s  spread      hits/s  us/event  speed-up "
         " efficiency");
    for (const Point *point = study->points.items; point < end; point++)
        printf("%-10s %5u %6u %10" PRId64 " %11.0f %6.1f%% %11.4g %9.4g %9.2f %10.1f%%\n",
               point->device, point->cores, point->sub_devices, point->n_events, point->rate,
               100 * spread(point), hit_rate(point), 1e6 / point->rate, speed_up(point),
               100 * efficiency(point));
    printf("\nDevice time in us per event, summed over the queues\ndevice     cores  parts");
    for (size_t stage = 0; ennring_stage_name(stage); stage++)
        printf(" %s", ennring_stage_name(stage));
    for (const Point *point = study->points.items; point < end; point++) {
        if (point->is_reference)
            continue;
        printf("\n%-10s %5u %6u", point->device, point->cores, point->sub_devices);
        for (size_t stage = 0; ennring_stage_name(stage); stage++)
            printf(" %*.3f", (int)strlen(ennring_stage_name(stage)),
                   1e6 * point->stage_seconds[stage]);
    }
    puts(has_same_bits(study) ? "\n\nEvery point gave the same bits." : "");
}
