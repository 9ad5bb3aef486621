"""The family `huge` at the sizes of a default run: its verdicts, its limits and its files."""

import json
import sys
from pathlib import Path

import test_planted_huge
from support import ROOT, TOOL, ScratchTest

ADAPTERS = """
import os, signal, time
from tensorlaws import Unsupported
from tensorlaws.libraries.numpy import Adapter as Healthy

def on_a_huge_roll(act, least=2**24):
    class Faulty(Healthy):
        def roll(self, t, axis, shift):
            if t.size >= least:
                act(t)
            return super().roll(t, axis, shift)
    return Faulty

def fail(error):
    raise error

Slow = on_a_huge_roll(lambda t: time.sleep(t.size / 2**23), least=0)
Hangs = on_a_huge_roll(lambda t: time.sleep(1000))
Greedy = on_a_huge_roll(lambda t: (t.astype("c16").repeat(4), time.sleep(5)))
NoMemory = on_a_huge_roll(lambda t: fail(MemoryError()))
NoDeviceMemory = on_a_huge_roll(lambda t: fail(RuntimeError("CUDA out of memory")))
Killed = on_a_huge_roll(lambda t: os.kill(os.getpid(), signal.SIGKILL))
Overflows = on_a_huge_roll(lambda t: fail(RuntimeError(f"cannot allocate {2**64 - t.size} bytes")))
Refuses = on_a_huge_roll(lambda t: fail(RuntimeError("invalid configuration")))
AlwaysRefuses = on_a_huge_roll(lambda t: fail(RuntimeError("never")), least=5)
OnlyWide = on_a_huge_roll(lambda t: t.itemsize > 2 or fail(Unsupported("narrow")), least=0)

class SparesSomeSizes(Healthy):
    def roll(self, t, axis, shift):
        if t.ndim == 1 and t.size > 2**24 and not 2**26 - 9 < t.size <= 2**26:
            raise KeyError("rounded")
        return super().roll(t, axis, shift)

class Capped(Healthy):
    def from_values(self, dims, values):
        if len(values) > 2**20:
            raise ValueError("the arena is full")
        return super().from_values(dims, values)

class OnASmallDevice(Healthy):
    device_memory = 2**30
    def __init__(self, device): pass

class Unread(Healthy):
    read = read_flat = None
"""


class Verdicts(ScratchTest):
    def check(self, adapter, *flags, law="huge.roll", **options):
        Path("adapters.py").write_text(ADAPTERS)
        return self.tool(
            *("check", "--python", f"adapters.py:{adapter}", "--interpreter", sys.executable),
            *("--law", law, "--known", "none", "--json", "report.json", *flags),
            **options,
        )

    def report(self):
        return json.loads(Path("report.json").read_text())

    def assert_unchecked(self, adapter, why, **options):
        """Another law passes, so the huge one alone could change the exit status."""
        flags, roll_cells_and_huge_roll = ("--strict", "--dtype", "i8"), "[hr][uo]*.[rc][oe]ll*"
        text = self.check(adapter, *flags, law=roll_cells_and_huge_roll, **options)
        self.assertIn("Not passed: huge.roll; some cases went unchecked: " + why, text)
        self.assertEqual([law["status"] for law in self.report()["laws"]], ["passed", "skipped"])

    def test_a_default_run_says_what_it_did_not_cross(self):
        for adapter in ("Healthy", "Unread"):
            self.assertIn("Never crossed: 2^31 cells, 2^32 bytes", self.check(adapter))
            self.assertEqual(self.report()["never_crossed"], ["2^31 cells", "2^32 bytes"])
            self.assertEqual(self.report()["laws"][0]["coverage"]["type i8"], 1)

    def test_a_cell_budget_drops_the_larger_cases(self):
        self.check("Healthy", "--max-cells", str(2**25))
        self.assertEqual(self.report()["passed"], 2)
        self.assertIn("2^26 cells", self.report()["never_crossed"])

    def test_a_short_run_has_none_unless_it_names_them(self):
        self.assertIn("Never crossed: 2^24", self.check("Healthy", "--cases", "9", law="*roll*"))
        self.check("Healthy", "--cases", "9")
        self.assertEqual(self.report()["passed"], 5)

    def test_a_slow_subject_is_unchecked(self):
        self.assert_unchecked("Slow", "too slow", TENSORLAWS_DEADLINE="2s")

    def test_to_run_out_of_memory_is_no_fault_and_no_pass(self):
        for adapter in ("Greedy", "NoMemory", "NoDeviceMemory", "Killed", "Capped"):
            with self.subTest(adapter):
                self.assert_unchecked(adapter, "too large")

    def test_to_ask_for_exabytes_is_a_fault(self):
        self.assertIn("roll: wrong refusal", self.check("Overflows", "--fail-fast", status=1))

    def test_under_huge_to_run_out_is_an_error(self):
        said = self.check("NoMemory", "--huge", "--max-cells", str(2**25), status=2)
        self.assertIn("a case of huge.roll went unchecked: too large", said)

    def test_under_huge_to_judge_nothing_that_large_is_an_error(self):
        said = self.check("Healthy", "--huge", law="huge.limits", status=2)
        self.assertIn("no case past 2^31 cells", said)

    def test_a_refusal_of_a_tensor_that_it_can_make_is_a_failure(self):
        self.assertIn("of 2^24 - ", self.check("Refuses", status=1))

    def test_a_size_that_works_by_luck_does_not_end_the_shrinking(self):
        self.assertIn("that works is [16777216]", self.check("SparesSomeSizes", status=1))

    def test_a_hang_is_a_failure_where_a_smaller_case_is_quick(self):
        text = self.check("Hangs", "--max-cells", str(2**25), status=1, TENSORLAWS_DEADLINE="2s")
        self.assertIn("roll: hang", text)
        self.assertIn("The last size that works", text)

    def test_a_failure_that_needs_no_size_shrinks_like_any_other(self):
        self.check("AlwaysRefuses", "--fail-fast", status=1)
        case = json.loads(Path(self.report()["failures"][0]["file"]).read_text())
        self.assertNotIn("huge", case)
        self.assertEqual(len(case["steps"][0]["values"]), 5)

    def test_a_type_that_is_declined_gives_way_to_the_next(self):
        self.check("OnlyWide", "--max-cells", str(2**25))
        self.assertEqual((self.report()["passed"], self.report()["skipped"]), (2, 0))

    def test_a_huge_run_that_would_not_fit_does_not_start(self):
        limited = ("sh", "-c", 'ulimit -d 3000000 && exec "$@"', "sh", TOOL)
        result = self.run_command(*limited, "check", "--huge")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertRegex(result.stderr, r"it needs 1\d\.\d GiB of memory, and may have 2\.4 GiB")

    def test_nor_does_one_that_would_not_fit_on_its_device(self):
        said = self.check("OnASmallDevice", "--huge", "--device", "mock", status=2)
        self.assertRegex(said, r"it needs 1\d\.\d GiB on the device, which has 1\.0 GiB")


class Faults(test_planted_huge.PlantedTest):
    def test_one_at_2_24_is_shrunk_and_then_known(self):
        subject = self.assert_caught(*test_planted_huge.FAULTS[0])
        flags = ("--known", "none", "--known", "tensorlaws-failures", "--seed", "1")
        self.assertIn("3 known", self.tool("check", *subject, "--law", "huge.pointwise", *flags))


WORKER = """
if op == "hello":
    answer["operations"] += ["from_cycle", "sample"]
    answer["operations"].remove("slice")
elif op == "from_cycle":
    turn, (count,) = base64.b64decode(request["values"]), request["dims"]
    tensors[request["out"]] = range(count)
elif op == "sample":
    places = [t[index] % 101 * width for index in request["indices"]]
    answer = {"values": base64.b64encode(b"".join(turn[k : k + width] for k in places)).decode()}
"""


class Workers(ScratchTest):
    def check(self, statement, **options):
        Path("statement").write_text(statement)
        worker = f'{sys.executable} {ROOT}/cli/tests/vector_worker.py "$(cat statement)"'
        return self.tool(
            "check", "--worker", worker, "--law", "huge.flip", "--trace", "trace", **options
        )

    def test_no_huge_tensor_is_sent_as_text(self):
        self.assertIn("5 passed", self.check(WORKER))
        self.assertLess(max(map(len, Path("trace").read_text().splitlines())), 20_000)

    def test_one_that_lacks_those_requests_is_sent_none(self):
        self.assertIn("no law passed", self.check("", status=2))
        self.assertNotIn("from_cycle", Path("trace").read_text())


class Files(ScratchTest):
    def file_with(self, *steps, count=2**24):
        values = {"pattern": "cycling", "count": count}
        source = {"op": "from_values", "out": "a", "dims": [count], "values": values}
        case = {"format": "tensorlaws/1", "profile": "wide", "huge": True}
        Path("case.json").write_text(json.dumps(case | {"steps": [source, *steps]}))
        return "case.json"

    def test_the_oracle_answers_for_any_cell_and_lists_none(self):
        flip = {"op": "flip", "in": "a", "out": "b", "axis": 0}
        read = {"op": "read_flat", "in": "b", "index": 0}
        text = self.tool("eval", self.file_with(flip, read, count=101 * 2**25 + 2))
        self.assertLess(len(text), 2000)
        self.assertEqual(json.loads(text)["steps"][2]["expect"], {"value": "0x40000000"})

    def test_what_the_oracle_could_not_follow_is_refused_at_once(self):
        noise = {"pattern": "normal", "count": 2**30}
        for step, why in [
            ({"op": "replace", "in": "a", "from": "a", "out": "b", "items": []}, "65536 cells"),
            ({"op": "from_values", "out": "b", "dims": [2**30], "values": noise}, "cycling"),
            ({"op": "inspect", "in": "a", "expect": {"values": [1]}}, "expects no values"),
            ({"op": "clone", "in": "a", "out": "b", "into": "a"}, "no destination"),
        ]:
            self.assertIn(why, self.tool("replay", self.file_with(step), status=2))

    def test_a_replay_keeps_to_a_cell_budget_that_is_given(self):
        self.assertIn("1 passed", self.tool("replay", self.file_with()))
        result = self.run_command(TOOL, "replay", "--max-cells", "1000", "case.json")
        self.assertEqual(result.returncode, 2)
        self.assertIn("past the cell budget", result.stdout)
