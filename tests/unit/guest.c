/* A host program that uses HDF5, GSL and signals itself finds them as it left them. */
#include "tests/unit/unit.h"

#include "core/backends/opencl/drivers.h"
#include "core/base/folders.h"

#include <ennring/ennring.h>
#include <ennring/files.h>
#include <fcntl.h>
#include <gsl/gsl_errno.h>
#include <hdf5.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/ennring-guest-XXXXXX";
static int n_heard;

static ennring_writer *write_events(const char *path) {
    const ennring_beam beam = {sizeof beam, .n_events = 2, .seed = 1};
    ennring_config *config = NULL;
    ennring_reader *events = NULL;
    ennring_writer *writer = NULL;
    const int failed = ennring_config_load("na62", NULL, 0, &config, NULL) ||
                       ennring_simulate(config, &beam, &events, NULL) ||
                       ennring_writer_open(path, NULL, &writer, NULL) ||
                       ennring_copy(events, writer, NULL, NULL);
    ennring_reader_free(events);
    ennring_config_free(config);
    return failed ? NULL : writer;
}

/* HDF5 must start in the child, so these run before anything else. */
static int status_of_child(int (*work)(void)) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        exit(work());
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static int leave_a_file_open(void) {
    ennring_writer_free(write_events("ours.h5"));
    const hid_t file = H5Fcreate("hosts.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    return H5Gcreate2(file, "kept", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT) < 0;
}

static int fill_the_disk(void) {
    ennring_writer *writer = write_events("full.h5");
    hid_t file;
    int *descriptor;
    H5Fget_obj_ids(H5F_OBJ_ALL, H5F_OBJ_FILE, 1, &file);
    H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor);
    dup2(open("/dev/full", O_RDWR | O_CLOEXEC), *descriptor);
    const int code = ennring_writer_commit(writer, NULL);
    ennring_writer_free(writer);
    return code != ENNRING_ERROR_FILE;
}

TEST(the_hosts_open_file_is_whole_after_exit_and_a_full_disk_crashes_nothing) {
    assert_int_equal(status_of_child(leave_a_file_open), 0);
    assert_int_equal(status_of_child(fill_the_disk), 0);
    const hid_t file = H5Fopen("hosts.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    assert_true(H5Lexists(file, "kept", H5P_DEFAULT) > 0);
    H5Fclose(file);
}

static herr_t hear_hdf5(hid_t stack, void *context) {
    (void)stack, (void)context;
    return n_heard++, 0;
}

static void hear_gsl(const char *reason, const char *file, int line, int code) {
    (void)reason, (void)file, (void)line, (void)code;
    n_heard++;
}

static void hear_signal(int number) {
    (void)number;
}

TEST(the_hosts_handlers_stay) {
    H5Eset_auto2(H5E_DEFAULT, hear_hdf5, NULL);
    gsl_set_error_handler(hear_gsl);
    ennring_writer_free(write_events("ours.h5"));
    assert_int_equal(n_heard, 0);
    H5Fopen("absent.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    gsl_error("the host's own", __FILE__, __LINE__, GSL_EDOM);
    assert_int_equal(n_heard, 2);

    Error error;
    assert_true(drivers_enter(1, false, &error));
    signal(SIGUSR1, hear_signal);
    drivers_leave();
    assert_true(signal(SIGUSR1, SIG_DFL) == hear_signal);
}

int main(void) {
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_open_file_is_whole_after_exit_and_a_full_disk_crashes_nothing),
        cmocka_unit_test(the_hosts_handlers_stay)};
    const int n_failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_tree(folder);
    return n_failed;
}
