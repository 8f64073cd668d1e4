#include "core/run/watch/findings.h"

#include "core/base/listener.h"

#include <inttypes.h>
#include <stdarg.h>

void note_good(Findings *findings, Check check) {
    findings->verdicts[check] = GREATER(findings->verdicts[check], VERDICT_GOOD);
}

/* As one word of a shell, which no command takes for an option. */
static void print_path(FILE *stream, const char *path) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = path[strspn(path, PLAIN)] ? "'" : "";
    fprintf(stream, "%s%s", quote, *path == '-' && path[1] ? "./" : "");
    for (; *path; path++)
        fprintf(stream, *path == '\'' ? "'\\%c'" : "%c", *path);
    fputs(quote, stream);
}

static void print_mending(FILE *stream, const Findings *findings, Span span, Mending mending) {
    fputs(MENDING_START "ennring tune ", stream);
    print_path(stream, findings->is_file ? findings->input : "RUN.h5");
    if (mending == MEND_BY_UPDATE && findings->is_file && span.first > 0)
        fprintf(stream, " --events %" PRId64 ":", span.first);
    fputs(mending == MEND_BY_UPDATE ? " --config DETECTOR.ini --update -o run.ini"
                                    : " -o detector.ini",
          stream);
}

bool note_finding(Findings *findings, Check check, CheckVerdict verdict, Span span, Mending mending,
                  Error *error, const char *format, ...) {
    const bool fails = verdict == VERDICT_BAD && !findings->is_lenient;
    if (verdict <= findings->told[check] && !fails)
        return true;
    char message[sizeof error->message] = "";
    FILE *stream = fmemopen(message, sizeof message - 1, "w");
    if (!stream)
        return FAIL_MEMORY(error);
    fprintf(stream, "%s: events %" PRId64 " to %" PRId64 ": ", findings->input, span.first,
            span.last);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    if (mending != MEND_NOTHING)
        print_mending(stream, findings, span, mending);
    fclose(stream);
    findings->told[check] = verdict;
    if (verdict > findings->verdicts[check]) {
        findings->verdicts[check] = verdict;
        memcpy(findings->messages[check], message, sizeof message);
    }
    if (fails)
        return FAIL(error, ENNRING_ERROR_CONDITIONS, "%s", message);
    warn("%s", message);
    return true;
}
