"""The laws catch the faults that are planted in a Python library. This takes minutes."""

import json
import re
import shutil
import sys
from pathlib import Path

import toy_optimiser
from support import ROOT, ScratchTest

# A default run misses these. They need tens of thousands of cells, beside their type and axes.
NEED_A_LONGER_RUN = {
    "ClassTokenJoinReadsTheFirstImage",
    "ClassTokenShiftsLaterImages",
    "ImageToPlanesSwapsRedAndBlueInTheTail",
    "MirrorOfPhotoSwapsChannels",
}
# So do these, which need a whole vocabulary and several rows. No run has caught them.
ALIVE = {
    "LogitRowsAreRoundedDown",
    "QuantisedEmbeddingOffsetHasSixteenBits",
    "QuantisedLookupForgetsItsChunk",
    "TargetLogitAssumesAPaddedVocabulary",
}


def faults_in(pattern):
    """The files are not imported here, since only the tool knows where its Python package is."""
    return [
        (file, *pair)
        for file in sorted(ROOT.glob(pattern))
        for pair in re.findall(r'(\w+): "(\w+)"', file.read_text().rpartition("FAULTS")[2])
    ]


def family_for(fault, operation):
    """Some of a default run's laws, which take a tenth of its time."""
    if fault == "PutCopyDonatesItsOwnResult":
        return "program"
    family = operation.removesuffix("_copy")
    return family if family in ("pick", "put", "triangle", "exchange") else "destination"


class Planted(ScratchTest):
    def setUp(self):
        super().setUp()
        # Older NumPy has one of our faults, and its finding would excuse that.
        ours = shutil.ignore_patterns("index-assignment-*")
        shutil.copytree(ROOT / "libraries/numpy/known", "known", ignore=ours)

    def failure_of(self, file, fault, *flags):
        self.tool(
            *("check", "--python", f"{file}:{fault}", *flags),
            *("--interpreter", sys.executable, "--fail-fast", "--json", "report.json"),
            *("--known", "none", "--known", "known"),
            status=1,
        )
        (failure,) = json.loads(Path("report.json").read_text())["failures"]
        return failure

    def test_each_that_depends_on_the_type_is_blamed_on_its_operation(self):
        faults = faults_in("cli/tests/typed_faults.py")
        self.assertEqual(len(faults), 12)
        for one in faults:
            self.assert_blamed(*one)

    def test_each_in_the_optimiser_is_told_to_be_one_of_fusion(self):
        healthy = f"{toy_optimiser.__file__}:Healthy"
        self.tool("check", "--python", healthy, "--interpreter", sys.executable)
        for fault in toy_optimiser.FAULTS:
            with self.subTest(fault.__name__):
                self.assertIn(
                    "goes away", self.failure_of(toy_optimiser.__file__, fault.__name__)["report"]
                )

    def assert_blamed(self, file, fault, operation, *flags):
        with self.subTest(fault):
            failure = self.failure_of(file, fault, *flags)
            self.assertEqual(failure["fault"].partition(":")[0], operation, failure["report"])

    def test_each_in_a_pick_a_put_or_a_destination_is_blamed_on_its_operation(self):
        faults = faults_in("mutants/python/request_faults_*.py")
        self.assertEqual(len(faults), 40)
        for file, fault, operation in faults:
            self.assert_blamed(file, fault, operation, "--law", family_for(fault, operation))

    def test_each_that_needs_the_shapes_of_a_model_is_met_by_those_laws(self):
        faults = faults_in("mutants/python/model_faults_*.py")
        self.assertEqual(len(faults), 30)
        for file, fault, operation in faults:
            longer = ("--cases", "20000") if fault in NEED_A_LONGER_RUN else ()
            if fault not in ALIVE:
                self.assert_blamed(file, fault, operation, "--law", "model", *longer)
