#include "app/document.h"

#include "app/setup.h"

#include <errno.h>

static bool fail_writing(const Document *document, Error *error) {
    return FAIL_FILE(error, "%s: cannot write: %s", document->pending.path, strerror(errno));
}

bool document_open(Document *document, const Options *options, const char *path, const char *suffix,
                   Error *error) {
    if (!has_suffix(path, suffix))
        return FAIL_CONFIG(error, "%s: the name must end in %s", path, suffix);
    if (!check_not_input(options, path, error) ||
        !pending_open(&document->pending, path, option_given(options, OPT_FORCE), error))
        return false;
    document->stream = fopen(document->pending.temporary, "we");
    return document->stream || fail_writing(document, error);
}

bool document_commit(Document *document, Error *error) {
    const bool has_failed = ferror(document->stream);
    const bool is_closed = fclose(document->stream) == 0;
    document->stream = NULL;
    return is_closed && !has_failed ? pending_commit(&document->pending, error)
                                    : fail_writing(document, error);
}

void document_close(Document *document) {
    if (document->stream)
        fclose(document->stream);
    pending_discard(&document->pending);
}
