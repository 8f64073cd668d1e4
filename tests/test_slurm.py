"""ennring-slurm, on a one-node Slurm of its own."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from support import CORES, PROGRAM, ROOT, assert_same, columns, find, shell

pytestmark = pytest.mark.system

# Slurm listens on every address unless it is told to keep to that of the host's name, which may be
# 127.0.1.1 or a public one. So the daemons are told that the name is localhost.
LOCALHOST = """
#include <stdio.h>
int gethostname(char *name, size_t size) { return snprintf(name, size, "localhost") < 0; }
"""
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
MaxArraySize=4
NodeName={host} NodeAddr=127.0.0.1 CPUs={cores} Features=fast
PartitionName=main Nodes={host} Default=YES State=UP
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


@pytest.fixture
def slurm(monkeypatch):
    with ExitStack() as stack:

        def start(*words):
            daemon = subprocess.Popen(words, env=os.environ | {"LD_PRELOAD": f"{folder}/name.so"})
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm"))
        monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        Path(folder, "name.c").write_text(LOCALHOST)
        shell("cc", "-shared", "-fPIC", f"{folder}/name.c", "-o", f"{folder}/name.so")
        host, user = "localhost", pwd.getpwuid(os.getuid()).pw_name
        Path(folder, "slurm.conf").write_text(
            CONFIGURATION.format(
                host=host, user=user, folder=folder, cores=CORES, ports=free_ports()
            )
        )
        # No control group is used, and unlike v2 and autodetect, this needs none to be mounted.
        Path(folder, "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        shell("mungekey", f"--keyfile={folder}/munge.key")
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start(
            "munged", "-F", "-f", *(f"--{key}={folder}/munge.{end}" for key, end in files.items())
        )
        wait_until(Path(folder, "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: shell("sinfo", "-ho", "%t", status=None).stdout.strip() == "idle")
        yield


def submit(shards, *options, job, env=None, **how):
    words = (ROOT / "config" / "ennring-slurm", shards, "my run.h5", *options, "--", *job)
    return shell(*words, env={"ENNRING": PROGRAM} | (env or {}), **how)


def queue():
    return shell("squeue", "-ho", "%F").stdout.split()


@pytest.mark.usefixtures("slurm")
def test_a_cancelled_task_is_submitted_again_and_the_merge_equals_a_single_run(central, small):
    submit_four = partial(submit, 4, job=(central, small, "--compress", 1))
    parts = Path("my run.h5.parts")
    assert "submitted 4 of 4" in submit_four("--hold", "-p", "main").stdout
    assert "submitted 0 of 4" in submit_four(env={"SQUEUE_PARTITION": "other"}).stdout
    array = min(queue(), key=int)
    shell("scancel", f"{array}_2")
    shell("scontrol", "release", array, status=None)
    wait_until(lambda: not queue())
    assert "these are missing: 2;" in (parts / "merge.log").read_text()
    assert not Path("my run.h5").exists()
    assert "cores               1" in (parts / "0.log").read_text()
    made = (parts / "0.h5").stat().st_mtime_ns

    assert "another command" in submit_four(job=[central], status=2).stderr
    again = submit_four(f"--cpus-per-task={CORES}", env={"SQUEUE_STATES": "all"})
    assert "submitted 1 of 4" in again.stdout
    wait_until(lambda: not queue())
    assert f"cores               {CORES}" in (parts / "2.log").read_text()
    assert (parts / "0.h5").stat().st_mtime_ns == made
    assert_same(columns("my run.h5"), find(central, small))
    assert "exists already" in submit_four(status=1).stderr


@pytest.mark.usefixtures("slurm")
def test_more_shards_than_an_array_holds_throttled_and_with_no_environment(small):
    job = (small, "--device", "reference")
    submit(6, "--export=NONE", "--throttle", 1, "--exclusive", "--chdir=/", "--hold", job=job)
    assert set(shell("squeue", "-ho", "%K").stdout.split()) == {"0-3%1", "0-1%1", "N/A"}
    assert "submitted 0 of 6" in submit(6, job=job).stdout
    for array in queue():
        shell("scontrol", "release", array)
    wait_until(lambda: not queue())
    assert_same(columns("my run.h5"), find(small))
    assert f"cores               {CORES}" in Path("my run.h5.parts/4+1.log").read_text()


@pytest.mark.usefixtures("slurm")
def test_the_merge_runs_where_the_tasks_may_and_names_every_failed_shard(small):
    submit(3, "--hold", "--constraint", "fast", "-w", "localhost", job=[small])
    assert shell("squeue", "-ho", "%f,%n").stdout.split() == ["fast,localhost"] * 2
    shell("scancel", min(queue(), key=int))
    wait_until(lambda: not queue())
    assert "these are missing: 0 1 2;" in Path("my run.h5.parts/merge.log").read_text()


@pytest.mark.usefixtures("slurm")
def test_nothing_is_queued_for_a_bad_job_or_over_stale_parts(small):
    for options, job, cause in [
        ([], [small, "--validate", "some"], "--validate"),
        ([], [small, "--device", "tpu"], "tpu"),
        ([], [small, "--set", "rounds=0"], "rounds"),
        ([], ["absent.h5"], "No such file"),
        (["--partition=absent"], [small], "partition"),
        (["--throttle=0"], [small], "--throttle"),
    ]:
        done = submit(2, *options, job=job, status=None)
        assert done.returncode != 0 and cause in done.stderr
        assert not queue() and not os.listdir()
    Path("mine.ini").write_text("min_hits = 6")
    job = (shutil.copy(small, "in.h5"), "--config", "mine.ini")
    submit(2, "--hold", job=job)
    before = queue()
    Path("mine.ini").write_text("min_hits = 7")
    assert "configuration" in submit(2, job=job, status=2).stderr
    Path("mine.ini").write_text("min_hits = 6")
    shutil.copy(small, "in.h5")
    assert "inputs have changed" in submit(2, job=job, status=2).stderr
    assert queue() == before


def test_the_chosen_cluster_reaches_every_command_and_no_core_count_is_forced(small):
    """Several clusters and GPUs need more than one node can give, so these commands are mocks."""
    os.mkdir("bin")
    answers = {"sbatch": "7;west", "squeue": "CLUSTER: west", "scontrol": "MaxArraySize = 9"}
    for name in ("sbatch", "squeue", "scancel", "scontrol"):
        script = f'#!/bin/sh\necho {name} "$@" >>calls\necho "{answers.get(name, "")}"\n'
        Path("bin", name).write_text(script)
        Path("bin", name).chmod(0o755)
    path = {"PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"}
    submit(3, "-M", "east,west", "--gpus=1", "--cpus-per-gpu=4", job=[small], env=path)
    calls = Path("calls").read_text().splitlines()
    assert all("--clusters=" in call and "--cpus-per-task" not in call for call in calls)
    assert calls[-2].startswith("scancel --clusters=west ")
    assert calls[-1].startswith("sbatch --clusters=west --dependency=afterany:7 ")
