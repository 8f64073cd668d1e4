#include "io/hdf5/contents.h"

#include "io/hdf5/attributes.h"

typedef struct {
    const char *group;
    Level level;
    unsigned wanted;
    Dataset *datasets;
    Reader *reader;
    Error *error;
    hid_t file;
    bool ok;
} Listing;

/* Whether a path is one of our datasets, or a group of them. */
static bool is_ours(const char *path) {
    const size_t length = strlen(path);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (strncmp(COLUMNS[i].path, path, length) == 0 &&
            (COLUMNS[i].path[length] == '/' || !COLUMNS[i].path[length]))
            return true;
    return false;
}

static herr_t take_entry(hid_t group, const char *text, const H5L_info_t *info, void *context) {
    (void)group, (void)info;
    Listing *listing = context;
    char path[sizeof listing->datasets->path];
    snprintf(path, sizeof path, "%s/%s", listing->group, text);
    if (is_ours(path))
        return 0;
    const Name name = name_lookup(text, listing->level);
    const Column *column = name.column < COLUMN_COUNT ? &COLUMNS[name.column] : NULL;
    if (column && column->level == listing->level && (column->part & listing->wanted) &&
        !listing->datasets[name.column].id)
        listing->ok =
            dataset_open(&listing->datasets[name.column], listing->file, column, path,
                         listing->error) &&
            units_state(&listing->reader->units, column->quantity, name.unit, path, listing->error);
    else
        listing->ok = texts_add(&listing->reader->unused, path, listing->error);
    return !listing->ok;
}

static bool list_group(Listing *listing) {
    const char *path = *listing->group ? listing->group : "/";
    const hid_t group = H5Gopen2(listing->file, path, H5P_DEFAULT);
    listing->ok = group < 0 || !*listing->group ||
                  attributes_read_units(
                      group, path, listing->level == EVENTS ? QUANTITY_NUMBER : QUANTITY_LENGTH,
                      &listing->reader->units, listing->error);
    if (group > 0 && listing->ok)
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, take_entry, listing);
    hdf5_release(group);
    return listing->ok;
}

bool contents_open(hid_t file, unsigned wanted, Dataset datasets[COLUMN_COUNT], Reader *reader,
                   Error *error) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if ((COLUMNS[i].part & wanted) &&
            !dataset_open(&datasets[i], file, &COLUMNS[i], COLUMNS[i].path, error))
            return false;
    Listing listing = {"", VALUES, wanted, datasets, reader, error, file, true};
    Texts listed = {0};
    bool ok = list_group(&listing);
    for (const Column *column = COLUMNS; ok && column < COLUMNS + COLUMN_COUNT; column++) {
        char group[64];
        snprintf(group, sizeof group, "%.*s", (int)(strrchr(column->path, '/') - column->path),
                 column->path);
        if (!(column->part & wanted) || texts_have(&listed, group))
            continue;
        listing.group = group;
        listing.level = column->into != VALUES ? column->into : column->level;
        ok = texts_add(&listed, group, error) && list_group(&listing);
    }
    texts_free(&listed);
    for (size_t i = 0; ok && i < COLUMN_COUNT; i++)
        ok = !datasets[i].id || attributes_read_units(datasets[i].id, datasets[i].path,
                                                      COLUMNS[i].quantity, &reader->units, error);
    return ok;
}

static herr_t find_table(hid_t file, const char *name, const H5L_info_t *info, void *error) {
    const hid_t object = info->type == H5L_TYPE_HARD ? H5Oopen(file, name, H5P_DEFAULT) : -1;
    const hid_t type = object > 0 && H5Iget_type(object) == H5I_DATASET ? H5Dget_type(object) : 0;
    const bool is_pandas = object > 0 && H5Aexists(object, "pandas_type") > 0;
    const bool is_compound = type > 0 && H5Tget_class(type) == H5T_COMPOUND;
    if (is_pandas)
        FAIL_FILE(error,
                  "/%s is a pandas table; save it with the columns event, x and y by "
                  "pandas.read_hdf(...).to_csv('hits.csv'), and give that file",
                  name);
    else if (is_compound)
        FAIL_FILE(
            error,
            "/%s is a table of a compound type; save it with the columns event, x and y by "
            "pandas.DataFrame(h5py.File(...)['%s'][:]).to_csv('hits.csv'), and give that file",
            name, name);
    hdf5_release(type);
    hdf5_release(object);
    return is_pandas || is_compound;
}

bool refuse_row_table(hid_t file, Error *error) {
    return H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, find_table, error) <= 0;
}
