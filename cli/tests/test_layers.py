"""Each folder includes only what docs/architecture.md says that it may."""

import re
import unittest

from support import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
# The folder or the library behind each header that does not start with its name.
OWNERS = {
    "tensorlaws/adapter": "sdk",
    "tensorlaws/gtest": "sdk",
    "tensorlaws/core": "core",
    "tensorlaws/reference": "reference",
    "tensorlaws/impl": "impl",
    "tensorlaws/generators": "generators",
    "loops/": "impl",
    "moves/": "impl",
    "rapidcheck": "rapidcheck",
}
RUNNER = {"core", "reference", "generators", "runner", "rapidcheck", "fmt"}
# Lowest first.
ALLOWED = {
    "core": {"tl"},
    "reference": {"core", "boost"},
    "impl": {"core", "hwy"},
    "generators": {"core", "reference", "rapidcheck"},
    "runner": RUNNER | {"nlohmann", "boost"},
    "properties": RUNNER,
    "sdk": RUNNER | {"properties", "gtest"},
    "libraries": {"core", "reference", "impl", "sdk"}
    | {"gtest", "xtensor", "Eigen", "unsupported", "opencv2"},
    "mutants": {"core", "reference", "runner", "sdk"},
    "cli": RUNNER | {"properties", "libraries", "mutants", "CLI"},
}
LEAVES = {"docs", "examples", "bench", "scripts", "cmake"}
# Tests and other people's defects may include anything.
FREE = ("/tests/", "properties/rapidcheck/", "/known/", "/node_modules/")
ROOMED = ("generators", "runner", "sdk/cpp")


def violations(folder, source):
    used = set()
    for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', source, re.MULTILINE):
        owner = next((o for prefix, o in OWNERS.items() if header.startswith(prefix)), None)
        if owner or "/" in header:
            used.add(owner or header.split("/")[0])
    return used - ALLOWED[folder] - {folder, "sys"}


def rooms_of(folder):
    return re.findall(rf"^\| `{folder}/(\w+)/` \|", PAGE, re.MULTILINE)


def later_rooms(folder, room, source):
    used = re.findall(rf'#\s*include\s*"{folder}/(\w+)/', source)
    rooms = rooms_of(folder)
    return set(used) - set(rooms[: rooms.index(room) + 1])


class Layers(unittest.TestCase):
    def test_the_page_has_every_folder_in_an_order_that_holds(self):
        listed = re.findall(r"^\| `(\w+)/` \|", PAGE, re.MULTILINE)
        self.assertEqual([name for name in listed if name not in LEAVES], list(ALLOWED))
        parts = {path.parent.name for path in ROOT.glob("*/CMakeLists.txt")}
        self.assertLessEqual(parts, set(listed))
        self.assertEqual([name for name in listed if not (ROOT / name).is_dir()], [])
        for place, folder in enumerate(ALLOWED):
            self.assertEqual(ALLOWED[folder] & set(list(ALLOWED)[place + 1 :]), set(), folder)

    def test_each_room_has_its_place_in_the_order(self):
        for folder in ROOMED:
            found = {path.parent.name for path in (ROOT / folder).glob("*/*.[ch]pp")}
            self.assertEqual(found - {"tests"}, set(rooms_of(folder)))
            for room in rooms_of(folder):
                for path in (ROOT / folder / room).glob("*.[ch]pp"):
                    self.assertEqual(later_rooms(folder, room, path.read_text()), set(), path)

    def test_the_check_sees_an_include_that_points_upward(self):
        source = '#include "runner/shrink/shrink.hpp"\n#include "runner/model/verdict.hpp"'
        self.assertEqual(later_rooms("runner", "explain", source), {"shrink"})

    def test_no_folder_includes_what_it_may_not(self):
        for folder in ALLOWED:
            for path in (ROOT / folder).rglob("*.[ch]pp"):
                name = str(path.relative_to(ROOT))
                if not any(part in name for part in FREE):
                    self.assertEqual(violations(folder, path.read_text()), set(), name)

    def test_the_check_sees_each_way_in(self):
        source = """
            #include <tensorlaws/reference.hpp>
            #include "../reference/positions.hpp"
            #include <boost/any.hpp>
        """
        self.assertEqual(violations("impl", source), {"reference", "..", "boost"})
