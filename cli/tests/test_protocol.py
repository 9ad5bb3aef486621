"""Workers that are sound, that have a faulty library, and that break the protocol."""

import re
import shlex
import sys
import time
from pathlib import Path

from support import ROOT, ScratchTest

LONG_FLIP = "if op == 'flip' and len(t) > 2: "


def worker(statement="pass"):
    return shlex.join([sys.executable, str(ROOT / "cli/tests/vector_worker.py"), statement])


class Protocol(ScratchTest):
    def check(self, command, status, *flags, law="flip.twice", **env):
        few = ("--law", law, "--cases", "60", "--max-cells", "50000")
        return self.tool("check", "--worker", command, *few, *flags, status=status, **env)

    def test_a_sound_worker_passes_whatever_its_library_prints(self):
        noisy = worker("print('\\ufeffnoise {', end=''); print('more', file=sys.stderr)")
        self.assertNotIn("noise", self.check(noisy, 0, law="*"))

    def test_the_trace_has_the_exchange(self):
        self.check(worker("print('noise')"), 0, "--trace", "a trace", law="slice.cells")
        lines = Path("a trace").read_text().splitlines()
        self.assertEqual(lines[:2], ['> {"op":"hello","protocol":1}', "# noise"])
        self.assertTrue(any('"start":null' in line for line in lines))
        self.assertIn("cannot write", self.check(worker(), 2, "--trace", "no/folder"))

    def test_each_fault_is_found_shrunk_saved_and_replayed(self):
        for fault, words in [
            ("tensors[request['out']] = t", "flip: wrong cells"),
            ("answer = {'refused': 'too long'}", 'refused: "too long"'),
            ("print('farewell', flush=True); os.abort()", "| farewell"),
            ("sys.exit(0)", "exited with status 0"),
            ("time.sleep(1000)", "flip: hang"),
            ("exec('while True: print(1000 * \"x\")')", "flip: hang"),
            ("hoard = b'x' * (1 << 29); time.sleep(0.5)", "TENSORLAWS_MEMORY_MIB"),
        ]:
            with self.subTest(fault):
                limits = {"TENSORLAWS_DEADLINE": "1", "TENSORLAWS_MEMORY_MIB": "100"}
                report = self.check(worker(LONG_FLIP + fault), 1, "--fail-fast", **limits)
                self.assertIn(words, report)
                self.assertIn('"dims": [3], "values": [1, 2, 3]}', report)
                replay = self.run_command("bash", "-c", re.search(r"Replay: (.*)", report)[1])
                self.assertEqual(replay.returncode, 1)
                self.assertNotIn(
                    "vector_worker", Path(re.search(r"Saved:  (.*)", report)[1]).read_text()
                )

    def test_types_options_and_known_findings_work_as_for_any_subject(self):
        faulty = worker(
            "if op == 'flip' and width == 16 and options['n'] == 2: tensors[request['out']] = t"
        )
        self.assertIn("(option n=2, type c128)", self.check(faulty, 1, "--save", "known"))
        self.assertRegex(self.check(faulty, 0, "--known", "known"), r"[1-9]\d* known")

    def test_each_mistake_exits_2_and_shows_the_exchange(self):
        for op, mistake, cause in [
            ("hello", "answer['protocol'] = 2", "speaks version 1"),
            ("hello", "answer['operations'].append('filp')", 'unknown operation "filp"'),
            ("hello", "answer['operations'] = []", "must list"),
            ("hello", "answer['profile'] = {'max_rnak': 1}", "max_rnak"),
            ("begin", "answer = {'refused': 'no'}", "refused a type or an option"),
            ("flip", "answer = '{oops'", "not one JSON object"),
            ("flip", "answer = {'error': 'oops'}", 'unknown field "error"'),
            ("flip", "answer = {'refused': 1}", "not a string"),
            ("flip", "answer = '{\"a\":' + '[' * 10**5", "past the limit of 32 levels"),
            ("flip", "answer = {'refused': 'x' * 2**21}", "past the limit of 1048576 bytes"),
            ("flip", 'exec(\'while True: print(1000 * "x", end="")\')', "past the limit"),
            ("dims", "answer = {}", '"dims" is missing'),
            ("dims", "answer = {'dims': [1.5]}", "not an integer"),
            ("values", "answer = {'values': 'AAAA'}", "it has 3 bytes"),
            ("values", "answer = {'values': '!'}", "not base64"),
            ("read", "answer = {'value': 1}", "not a string"),
            ("read", "answer = {'value': '0x' + 'f' * 33}", "too wide"),
        ]:
            with self.subTest(mistake):
                errors = self.check(worker(f"if op == {op!r}: {mistake}"), 2, law="*")
                for words in (cause, f'request: {{"op":"{op}"', "answer: "):
                    self.assertIn(words, errors)

    def test_a_worker_that_never_says_hello_exits_2(self):
        for command, cause in [
            ("exit 0", "ended before it answered"),
            ("no-such-program", "not found"),
            ("sleep 1000", "did not answer hello"),
            ("yes", "did not answer hello"),
            ("cat", 'unknown field "op"'),
        ]:
            with self.subTest(command):
                self.assertIn(cause, self.check(command, 2, TENSORLAWS_DEADLINE="200ms"))

    def test_a_worker_that_stops_reading_is_a_hang(self):
        deaf = worker("if op == 'begin': print('{}', flush=True); time.sleep(1000)")
        case = """{"format": "tensorlaws/1", "steps": [{"op": "from_values", "out": "a",
            "dims": [99999], "values": {"pattern": "normal", "count": 99999}}]}"""
        report = self.tool(
            "replay", "--worker", deaf, "-", stdin=case, status=1, TENSORLAWS_DEADLINE="200ms"
        )
        self.assertIn("still running", report)

    def test_no_process_outlives_the_run(self):
        self.check(f"sleep 1000 & echo $! > child; {worker()}", 0, "--jobs", "1")
        stat = Path("/proc", Path("child").read_text().strip(), "stat")
        for _ in range(100):
            if not stat.exists() or ") Z " in stat.read_text():
                return
            time.sleep(0.05)
        self.fail("it is still running")
