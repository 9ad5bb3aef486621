"""Each folder includes only what it may. docs/architecture.md has the reasons."""

import re
import unittest

from support import ROOT

OWNERS = {
    "tensorlaws/adapter": "adapters",
    "tensorlaws/gtest": "properties",
    "tensorlaws/core": "core",
    "tensorlaws/reference": "reference",
    "tensorlaws/impl": "impl",
    "tensorlaws/generators": "generators",
    "kernel/": "impl",
    "moves/": "impl",
    "rapidcheck": "rapidcheck",
}
ALLOWED = {
    "core": {"tl"},
    "reference": {"core", "boost"},
    "impl": {"core", "hwy"},
    "generators": {"core", "reference", "rapidcheck"},
    "runner": {"core", "reference", "generators", "rapidcheck", "nlohmann", "fmt", "boost"},
    "adapters": {"core", "reference", "runner", "fmt"},
    "properties": {
        "core",
        "reference",
        "generators",
        "runner",
        "adapters",
        "rapidcheck",
        "gtest",
        "fmt",
    },
}
# Where a concrete subject meets the laws.
BRIDGES = ("tests/", "properties/rapidcheck/", "adapters/libraries/")
# The rooms of a folder, lowest first. A room includes only those before it.
ROOMS = {
    "runner": ["support", "model", "cases", "isolation", "explain", "search"],
    "generators": ["draw", "shrink"],
    "adapters": ["cpp", "kernel", "protocol", "libraries"],
}


def violations(folder, source):
    used = set()
    for header in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', source, re.MULTILINE):
        owner = next((o for prefix, o in OWNERS.items() if header.startswith(prefix)), None)
        if owner or "/" in header:
            used.add(owner or header.split("/")[0])
    return used - ALLOWED[folder] - {folder, "sys"}


def rooms_above(folder, room, source):
    used = re.findall(rf'#\s*include\s*"{folder}/(\w+)/', source)
    return set(used) - set(ROOMS[folder][: ROOMS[folder].index(room) + 1])


class Layers(unittest.TestCase):
    def test_each_room_has_its_place_in_the_order(self):
        for folder, rooms in ROOMS.items():
            found = {path.parent.name for path in (ROOT / folder).glob("*/*.[ch]pp")}
            self.assertEqual(found - {"tests"}, set(rooms))
            for room in rooms:
                for path in (ROOT / folder / room).glob("*.[ch]pp"):
                    self.assertEqual(rooms_above(folder, room, path.read_text()), set(), path)

    def test_the_check_sees_an_include_that_points_upward(self):
        source = '#include "runner/shrink/shrink.hpp"\n#include "runner/model/verdict.hpp"'
        self.assertEqual(rooms_above("runner", "explain", source), {"search"})

    def test_no_folder_includes_what_it_may_not(self):
        for folder in ALLOWED:
            for path in (ROOT / folder).rglob("*.[ch]pp"):
                name = str(path.relative_to(ROOT))
                if not any(bridge in name for bridge in BRIDGES):
                    self.assertEqual(violations(folder, path.read_text()), set(), name)

    def test_the_check_sees_each_way_in(self):
        source = """
            #include <tensorlaws/reference.hpp>
            #include "../reference/positions.hpp"
            #include <boost/any.hpp>
        """
        self.assertEqual(violations("impl", source), {"reference", "..", "boost"})
