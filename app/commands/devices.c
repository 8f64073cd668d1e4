#include "app/commands/commands.h"
#include "app/console.h"

enum { MOST_DEVICES = 256 };

static void print_devices(const ennring_device *devices, size_t count) {
    for (const ennring_device *device = devices; device < devices + count; device++)
        printf("%td  %s  %s\n        %s %s; %u compute units, %.1f GB%s%s\n", device - devices,
               device->is_cpu ? "cpu" : "gpu", device->name, device->platform, device->driver,
               device->units, 1e-9 * (double)device->memory,
               device->can_split ? ", sub-devices" : "",
               device->is_exact ? "" : "; its last bits may differ from other devices'");
    printf("The reference finder needs no device. Cores that this job may use: %u\n",
           ennring_allowed_cores());
}

static json_t *devices_json(const ennring_device *devices, size_t count) {
    json_t *list = json_array();
    for (const ennring_device *device = devices; device < devices + count; device++)
        list = with_item(
            list, json_pack("{si ss so so so si sI sb sb}", "index", (int)(device - devices),
                            "type", device->is_cpu ? "cpu" : "gpu", "name",
                            text_value(device->name), "platform", text_value(device->platform),
                            "driver", text_value(device->driver), "compute_units",
                            (int)device->units, "memory_bytes", (json_int_t)device->memory,
                            "sub_devices", device->can_split, "exact", device->is_exact));
    return json_pack("{so si}", "devices", list, "allowed_cores", (int)ennring_allowed_cores());
}

bool run_devices(Context *context, Error *error) {
    static ennring_device devices[MOST_DEVICES];
    size_t count;
    devices->size = sizeof *devices;
    if (ennring_list_devices(devices, MOST_DEVICES, &count, error))
        return false;
    count = LESSER(count, MOST_DEVICES);
    if (!wants_table(context->options))
        return print_summary(context->options, devices_json(devices, count), error);
    print_devices(devices, count);
    return true;
}
