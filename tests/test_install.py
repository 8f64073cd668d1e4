"""The installed tree, moved to another place, as an outside project uses it."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT, assert_same, columns, find, shell

pytestmark = pytest.mark.unsanitized
CC, CXX = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")
RING = "ring at (10.00, 20.00), r = 5.00 cm, 20 hits\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    shell("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_program_runs_from_any_folder_and_no_file_points_into_the_checkout(prefix, small):
    share = prefix / "share" / "ennring"
    shell(prefix / "bin/ennring", "find", small, "--config", share / "mrich.ini", "-o", "a.h5")
    assert_same(columns("a.h5"), find(small, "--config", "mrich"))
    for script in ("ennring-slurm", "ennring-import-root"):
        assert os.access(prefix / "bin" / script, os.X_OK)
    libraries = os.fsencode(sys.prefix)  # a conda environment may lie in the checkout
    for file in filter(Path.is_file, prefix.rglob("*")):
        assert os.fsencode(ROOT) not in file.read_bytes().replace(libraries, b""), file


def test_the_man_page_and_the_completion_know_the_options(prefix):
    page = (prefix / "share/man/man1/ennring.1").read_text()
    assert ".SS merge" in page and r".B \-\-sub\-devices K" in page
    for typed, offered in [
        ("me", "merge"),
        ("find --sub", "--sub-devices"),
        ("find --config n", "na62 na62-fast"),
    ]:
        script = f"""source {prefix}/share/bash-completion/completions/ennring
            COMP_WORDS=(ennring {typed}); COMP_CWORD={len(typed.split())}
            _ennring {prefix}/bin/ennring; echo "${{COMPREPLY[*]}}" """
        assert shell("bash", "-c", script).stdout.strip() == offered


def test_the_libraries_are_versioned_and_export_only_the_api(prefix):
    (shared,) = prefix.glob("lib*/**/libennring.so.1")
    header = "".join(path.read_text() for path in (prefix / "include/ennring").iterdir())
    for table in (["-D", shared], ["-g", shared.with_name("libennring.a")]):
        lines = shell("nm", "--defined-only", *table).stdout.splitlines()
        names = {line.split()[2] for line in lines if len(line.split()) == 3}
        assert names == set(re.findall(r"(?m)^ENNRING_API [^(]*?(ennring_\w+)\(", header))
        assert "ennring_find" in names


@pytest.mark.parametrize("compiler", [[CC, "-xc", "-std=c99"], [CXX, "-xc++", "-std=c++11"]])
def test_the_header_stands_alone_in_c_and_c_plus_plus(prefix, compiler):
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{prefix}/include"]
    example = ROOT / "examples" / "find_rings.c"
    headers = shell(*compiler, *strict, "-fsyntax-only", "-H", example).stderr
    assert not any(name in headers for name in ("/CL/", "hdf5", "/gsl/"))


@pytest.mark.parametrize("is_static", [False, True])
def test_pkg_config(prefix, is_static):
    (description,) = prefix.glob("lib*/**/ennring.pc")
    words = ["pkg-config", "--cflags", "--libs", *["--static"] * is_static, description]
    flags = shell(*words).stdout.replace(
        "-lennring", "-l:libennring.a" if is_static else "-lennring"
    )
    flags += " " + os.environ.get("LDFLAGS", "")
    shell(CC, ROOT / "examples" / "find_rings.c", *flags.split(), "-lm", "-o", "example")
    libraries = {} if is_static else {"LD_LIBRARY_PATH": description.parent.parent}
    assert shell("./example", env=libraries).stdout == RING


def build_outside_project(lines, *options):
    shutil.copy(ROOT / "examples" / "find_rings.c", "main.cpp")
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(outside CXX)
        {lines}
        foreach(library ennring ennring_static)
          add_executable(with_${{library}} main.cpp)
          target_link_libraries(with_${{library}} PRIVATE ennring::${{library}})
        endforeach()""")
    shell("cmake", "-B", "build", "-G", "Ninja", *options)
    shell("cmake", "--build", "build")
    assert shell("build/with_ennring").stdout == shell("build/with_ennring_static").stdout == RING


def test_find_package(prefix):
    build_outside_project("find_package(ennring 1.0 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")


def test_fetch_content():
    for name in ("cmake", "config", "core", "kernels"):
        shutil.copytree(ROOT / name, f"origin/{name}")
    shutil.copy(ROOT / "CMakeLists.txt", "origin")
    git = ("git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy the library"]):
        shell(*git, *words)
    build_outside_project(f"""
        include(FetchContent)
        FetchContent_Declare(ennring GIT_REPOSITORY file://{Path.cwd()}/origin GIT_TAG main)
        FetchContent_MakeAvailable(ennring)""")
