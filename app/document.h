/* A report or a picture: text that is printed to a stream, and appears only when it is whole. */
#ifndef ENNRING_APP_DOCUMENT_H
#define ENNRING_APP_DOCUMENT_H

#include "app/options.h"
#include "io/pending.h"

typedef struct {
    Pending pending;
    FILE *stream;
} Document;

/* The path must end in `suffix`. Zero the document at first; it must stay in place until
 * document_close, which ends it in every case. */
MUST_USE bool document_open(Document *document, const Options *options, const char *path,
                            const char *suffix, Error *error);
MUST_USE bool document_commit(Document *document, Error *error);
void document_close(Document *document);

#endif
