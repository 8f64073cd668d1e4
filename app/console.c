#include "app/console.h"

#include "core/base/clock.h"
#include "core/base/folders.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

/* One write, so that the lines of jobs that share a log stay whole. */
void say(const char *format, ...) {
    char line[sizeof(Error) + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    hide_controls(line);
    fprintf(stderr, "%sennring: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
}

static struct {
    bool is_drawn;
    double start, next_drawing;
} bar;

static void print_warning(void *context, const char *message) {
    (void)context;
    say("warning: %s", message);
}

static int draw_progress(void *context, double share, int64_t n_events) {
    static const char FULL[] = "##############################";
    const int width = (int)strlen(FULL);
    const double now = seconds_now();
    (void)context;
    if (now < bar.next_drawing)
        return 0;
    bar.start = bar.is_drawn ? bar.start : now;
    bar.is_drawn = true;
    bar.next_drawing = now + 0.1;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %" PRId64 " events, %.0f s\033[K", width,
            (int)(share * width), FULL, 100 * share, n_events, now - bar.start);
    return 0;
}

void listen_to_library(const Options *options) {
    const bool shows_bar = isatty(STDERR_FILENO) && !option_given(options, OPT_QUIET);
    ennring_listen(&(ennring_listener){NULL, print_warning, shows_bar ? draw_progress : NULL});
}

void end_progress(void) {
    if (bar.is_drawn)
        fputs("\r\033[K", stderr);
    bar.is_drawn = false;
}

json_t *text_value(const char *text) {
    if (!text)
        return json_null();
    char *valid = strdup(text);
    for (char *letter = valid; letter && *letter; letter += letter_length(letter))
        if (letter_length(letter) == 0)
            *letter = '?';
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

json_t *number_value(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *kept_if(bool ok, json_t *value) {
    if (!ok)
        json_decref(value);
    return ok ? value : NULL;
}

json_t *with_item(json_t *list, json_t *item) {
    return kept_if(json_array_append_new(list, item) == 0, list);
}

json_t *with_fields(json_t *object, json_t *more) {
    return kept_if(json_object_update_new(object, more) == 0, object);
}

json_t *figures_value(const ennring_figures *figures) {
    json_t *object = json_object();
    const char *name;
    double value;
    for (size_t i = 0; (name = ennring_figures_at(figures, i, &value)); i++)
        object = with_fields(object, json_pack("{so}", name,
                                               value == floor(value) && fabs(value) < 1e15
                                                   ? json_integer((json_int_t)value)
                                                   : number_value(value)));
    return object;
}

void print_json(const json_t *value, FILE *stream) {
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    fputc('\n', stream);
}

enum { NAME_WIDTH = 20 };

static void print_scalar(const json_t *value) {
    const double number = json_number_value(value);
    if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        printf(fabs(number) >= 1e4 && fabs(number) < 1e15 ? "%.0f" : "%.4g", number);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_null(value))
        fputs("-", stdout);
    char *shown = json_is_string(value) ? strdup(json_string_value(value)) : NULL;
    if (shown)
        hide_controls(shown);
    for (const char *text = shown; text && *text; text++)
        if (*text != '\n')
            putchar(*text);
        else if (text[1])
            printf("\n%*s", NAME_WIDTH, "");
    free(shown);
}

static void print_table(json_t *summary) {
    const char *key;
    json_t *value;
    int width = NAME_WIDTH;
    json_object_foreach(summary, key, value) {
        width = GREATER(width, (int)strlen(key) + 2);
    }
    json_object_foreach(summary, key, value) {
        for (const char *letter = key; *letter; letter++)
            putchar(*letter == '_' ? ' ' : *letter);
        printf("%*s", width - (int)strlen(key), "");
        print_scalar(value);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i > 0 ? ", " : "", stdout);
            print_scalar(json_array_get(value, i));
        }
        putchar('\n');
    }
}

static bool is_stdout_taken(const Options *options) {
    return option_given(options, OPT_OUTPUT) &&
           is_standard_output(option_text(options, OPT_OUTPUT));
}

bool wants_table(const Options *options) {
    return !option_given(options, OPT_JSON) && !option_given(options, OPT_QUIET) &&
           !is_stdout_taken(options);
}

bool print_summary(const Options *options, json_t *summary, Error *error) {
    end_progress();
    if (!summary)
        return FAIL_MEMORY(error);
    if (option_given(options, OPT_JSON))
        print_json(summary, is_stdout_taken(options) ? stderr : stdout);
    if (wants_table(options))
        print_table(summary);
    json_decref(summary);
    return true;
}
