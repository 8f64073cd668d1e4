#include "app/commands/commands.h"
#include "app/console.h"

#include <stdlib.h>

static void print_devices(const DeviceList *list) {
    for (size_t i = 0; i < list->count; i++) {
        const Device *device = &list->items[i];
        printf("%zu  %s  %s\n        %s %s; %u compute units, %.1f GB%s%s\n", i,
               device->is_cpu ? "cpu" : "gpu", device->name, device->platform, device->driver,
               device->units, 1e-9 * (double)device->memory,
               device->can_split ? ", sub-devices" : "",
               device->is_exact ? "" : "; its last bits may differ from other devices'");
    }
    if (list->count == 0)
        puts("No OpenCL device was found. Install a driver, such as PoCL.");
    printf("The reference finder needs no device. Cores that this job may use: %u\n",
           allowed_cores());
}

static json_t *devices_json(const DeviceList *list) {
    json_t *devices = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const Device *device = &list->items[i];
        json_t *entry = json_pack("{si ss so so so si sI sb sb}", "index", (int)i, "type",
                                  device->is_cpu ? "cpu" : "gpu", "name", text_value(device->name),
                                  "platform", text_value(device->platform), "driver",
                                  text_value(device->driver), "compute_units", (int)device->units,
                                  "memory_bytes", (json_int_t)device->memory, "sub_devices",
                                  device->can_split, "exact", device->is_exact);
        if (json_array_append_new(devices, entry) != 0) {
            json_decref(devices);
            return NULL;
        }
    }
    return json_pack("{so si}", "devices", devices, "allowed_cores", (int)allowed_cores());
}

bool run_devices(const Options *options, Error *error) {
    DeviceList list = {0};
    bool ok = devices_list(&list, error);
    if (ok && wants_table(options))
        print_devices(&list);
    else if (ok)
        ok = print_summary(options, devices_json(&list), error);
    free(list.items);
    return ok;
}
