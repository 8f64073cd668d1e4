#include "io/hdf5/elsewhere.h"

#include "core/base/folders.h"
#include "io/hdf5/format.h"

#include <stdlib.h>
#include <unistd.h>

/* `prefix` has `length` letters, and may start with ${ORIGIN}: the folder of `parent`. */
static bool exists_under(const char *prefix, int length, const char *parent, const char *name,
                         char path[PATH_MAX]) {
    static const char ORIGIN[] = "${ORIGIN}";
    const int skipped = strncmp(prefix, ORIGIN, strlen(ORIGIN)) == 0 ? (int)strlen(ORIGIN) : 0;
    const int folder = skipped ? (int)(file_name(parent) - parent) : 0;
    return snprintf(path, PATH_MAX, "%.*s%s%.*s/%s", folder, parent, skipped ? "." : "",
                    length - skipped, prefix + skipped, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

/* HDF5's order: an absolute name, the variable's folders, the parent's folder, the working one, and
 * that of the parent's real path. */
static bool locate(hid_t object, const char *name, const char *variable, char path[PATH_MAX]) {
    char parent[PATH_MAX] = "";
    char real[PATH_MAX];
    H5Fget_name(object, parent, sizeof parent);
    snprintf(path, PATH_MAX, "%s", strcmp(name, ".") == 0 ? parent : name);
    if (strcmp(name, ".") == 0 || (*name == '/' && access(name, F_OK) == 0))
        return true;
    const char *relative = *name == '/' ? file_name(name) : name;
    for (const char *list = getenv(variable); list && *list; list += *list == ':') {
        const int length = (int)strcspn(list, ":");
        if (length > 0 && exists_under(list, length, parent, relative, path))
            return true;
        list += length;
    }
    if (exists_under("${ORIGIN}", 9, parent, relative, path) ||
        exists_under(".", 1, parent, relative, path) ||
        (realpath(parent, real) && exists_under("${ORIGIN}", 9, real, relative, path)))
        return true;
    snprintf(path, PATH_MAX, "%s", name);
    return false;
}

/* Returns whether the name had a %b. */
static bool expand(const char *name, size_t block, char expanded[PATH_MAX]) {
    bool is_numbered = false;
    size_t used = 0;
    for (; *name && used < PATH_MAX - 32; name++) {
        const bool is_block = name[0] == '%' && name[1] == 'b';
        name += name[0] == '%' && name[1];
        is_numbered |= is_block;
        if (is_block)
            used += (size_t)snprintf(expanded + used, 32, "%zu", block);
        else
            expanded[used++] = *name;
    }
    expanded[used] = '\0';
    return is_numbered;
}

VirtualSource virtual_source(hid_t dataset, hid_t creation, size_t mapping, size_t block) {
    VirtualSource source;
    char written[PATH_MAX] = "";
    char name[PATH_MAX];
    H5Pget_virtual_dsetname(creation, mapping, written, sizeof written - 1);
    source.is_numbered = expand(written, block, source.dataset);
    H5Pget_virtual_filename(creation, mapping, written, sizeof written - 1);
    source.is_numbered |= expand(written, block, name);
    source.is_found = locate(dataset, name, "HDF5_VDS_PREFIX", source.file);
    return source;
}

ExternalFile external_file(hid_t dataset, hid_t creation, unsigned index) {
    ExternalFile external = {"", 0, 0};
    char name[PATH_MAX] = "";
    char parent[PATH_MAX] = "";
    const char *prefix = getenv("HDF5_EXTFILE_PREFIX");
    H5Pget_external(creation, index, sizeof name - 1, name, &external.offset, &external.size);
    H5Fget_name(dataset, parent, sizeof parent);
    if (*name == '/' || !prefix || !*prefix ||
        !exists_under(prefix, (int)strlen(prefix), parent, name, external.path))
        memcpy(external.path, name, sizeof name);
    return external;
}

/* The file of an external link, or "" for any other. */
static const char *linked_file(hid_t group, const char *name, char value[2 * PATH_MAX]) {
    H5L_info_t info;
    const char *file = "";
    const char *object;
    unsigned flags;
    if (H5Lget_info(group, name, &info, H5P_DEFAULT) >= 0 && info.type == H5L_TYPE_EXTERNAL &&
        info.u.val_size <= 2UL * PATH_MAX &&
        H5Lget_val(group, name, value, info.u.val_size, H5P_DEFAULT) >= 0)
        H5Lunpack_elink_val(value, info.u.val_size, &flags, &file, &object);
    return file;
}

bool check_links(hid_t file, const char *path, Error *error) {
    for (size_t length = 0; path[length];) {
        char part[PATH_MAX];
        char value[2 * PATH_MAX];
        length += 1 + strcspn(path + length + 1, "/");
        snprintf(part, sizeof part, "%.*s", (int)length, path);
        if (H5Lexists(file, part, H5P_DEFAULT) <= 0)
            break;
        if (H5Oexists_by_name(file, part, H5P_DEFAULT) > 0)
            continue;
        const char *target = linked_file(file, part, value);
        return FAIL_FILE(error, "%s is a link to something that is not there%s%s", part,
                         *target ? ", or cannot be opened, in " : "", target);
    }
    return true;
}

typedef struct {
    Texts *needed;
    Error *error;
    bool ok;
} Walk;

static void note(Walk *walk, const char *path) {
    const Texts *needed = walk->needed;
    if (walk->ok && !texts_have(needed, path) && !is_same_file(path, needed->items[0]) &&
        needed->count < 1 << 20)
        walk->ok = texts_add(walk->needed, path, walk->error);
}

/* Real paths keep a circle of links from naming its files in ever new ways. */
static void note_real(Walk *walk, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        note(walk, real);
}

static void note_storage(Walk *walk, hid_t dataset) {
    const hid_t creation = H5Dget_create_plist(dataset);
    size_t count = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        H5Pget_virtual_count(creation, &count);
    for (size_t mapping = 0; mapping < count; mapping++) {
        for (size_t block = 0, before = 0; before < walk->needed->count; block++) {
            const VirtualSource source = virtual_source(dataset, creation, mapping, block);
            before = walk->needed->count;
            note_real(walk, source.is_found ? source.file : "");
            if (!source.is_numbered)
                break;
        }
    }
    for (int i = 0; i < H5Pget_external_count(creation); i++)
        note_real(walk, external_file(dataset, creation, (unsigned)i).path);
    hdf5_release(creation);
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *info, void *context) {
    char value[2 * PATH_MAX];
    char path[PATH_MAX];
    if (info->type == H5L_TYPE_EXTERNAL &&
        locate(group, linked_file(group, name, value), "HDF5_EXT_PREFIX", path))
        note_real(context, path);
    const hid_t object = info->type == H5L_TYPE_HARD ? H5Oopen(group, name, H5P_DEFAULT) : 0;
    if (object > 0 && H5Iget_type(object) == H5I_DATASET)
        note_storage(context, object);
    hdf5_release(object);
    return 0;
}

/* A file that cannot be opened is left to the reader, which says why. */
bool hdf5_list_needed(const char *path, Texts *needed, Error *error) {
    Walk walk = {needed, error, texts_add(needed, path, error)};
    hdf5_lock();
    for (size_t i = 0; walk.ok && i < needed->count; i++) {
        Error ignored;
        hid_t file = 0;
        if (hdf5_open_file(needed->items[i], &file, &ignored))
            H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &walk);
        hdf5_release(file);
    }
    hdf5_unlock();
    return walk.ok;
}
