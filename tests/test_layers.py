"""What docs/architecture.md says of the source: who may include whom, and who may see what."""

import ast
import graphlib
import re

import pytest

from support import ROOT

pytestmark = pytest.mark.unsanitized
PAGE = (ROOT / "docs" / "architecture.md").read_text()
LAYERS = re.findall(r"(?m)^\| `([\w/]+/)` \|", PAGE)
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for folder in ("app", "core", "io", "kernels", "tools")
    for pattern in ("*.[ch]", "*.cl")
    for path in (ROOT / folder).rglob(pattern)
}


def includes_of(path):
    """The public headers, which are included in angle brackets, are open to all."""
    names = re.findall(r'(?m)^#include "(.*)"', SOURCES[path])
    return [type(path)(name) if "/" in name else path.parent / name for name in names]


def layer_of(path):
    (place,) = [i for i, layer in enumerate(LAYERS) if str(path).startswith(layer)]
    return place


def assert_no_circle(graph):
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 5


def test_includes_point_down_the_table_of_folders():
    upward = [
        (path, name)
        for path in SOURCES
        for name in includes_of(path)
        if layer_of(name) < layer_of(path)
    ]
    assert not upward


def test_no_modules_include_each_other():
    graph = {}
    for path in SOURCES:
        module = path.with_suffix("")
        graph.setdefault(module, set()).update(
            {name.with_suffix("") for name in includes_of(path)} - {module}
        )
    assert_no_circle(graph)


def test_no_python_modules_import_each_other():
    graph = {}
    for path in (ROOT / "python" / "ennring").glob("*.py"):
        own = [node for node in ast.walk(ast.parse(path.read_text())) if getattr(node, "level", 0)]
        graph[path.stem] = {node.module or name.name for node in own for name in node.names}
    assert_no_circle(graph)


@pytest.mark.parametrize(
    ("pattern", "places"),
    [
        (r"#include <(hdf5|H5|zlib)", ("io/",)),
        (r"#include <CL/", ("core/backends/opencl/",)),
        (
            r"IS_NVIDIA|TEAMS_A_GROUP|__asm__|__x86_64__.*AVX|get_(local|global|group)_",
            ("kernels/cpu/", "kernels/gpu/", "core/backends/opencl/"),
        ),
        (
            r"(?m)^#\s*(if|elif) (?!HAS_FAST_MEMORY$)",
            ("kernels/cpu/", "kernels/gpu/", "app/", "core/", "io/"),
        ),
    ],
)
def test_only_their_own_folders_see_libraries_and_devices(pattern, places):
    seeing = [str(path) for path, text in SOURCES.items() if re.search(pattern, text)]
    assert seeing and all(path.startswith(places) for path in seeing), seeing
