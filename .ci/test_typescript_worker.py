"""The requests of the TypeScript kit that tfjs never gets, since its tensors are immutable."""

import json
from pathlib import Path

from support import ROOT, ScratchTest

# A tensor is a Float32Array, so its rank is 1.
WORKER = f"""
import {{ serve, Unsupported }} from "{(ROOT / "sdk/typescript/dist/serve.js").as_uri()}";

const faulty = process.argv[2];
function vector(dims, cells) {{
  if (dims.length !== 1) throw new Unsupported("only vectors");
  return cells;
}}
function put(name, input, items, source) {{
  const [item, ...rest] = items.filter((one) => one !== "...");
  if (rest.length || !item?.dims) throw new Unsupported("only one index or mask");
  const places = item.indices ?? [...input.keys()].filter((at) => item.mask[at]);
  if (name !== faulty) places.forEach((at, k) => (input[at] = source[k % source.length]));
  return input;
}}

await serve({{
  profile: {{
    min_rank: 1, max_rank: 1, invalid_requests: false, negative_indices: false, nans: false,
  }},
  operations: {{
    from_values: ({{ dims, values }}) => vector(dims, new Float32Array(values.buffer)),
    clone: ({{ input }}) => input.slice(),
    put: ({{ input, items, source }}) => put("put", input, items, source),
    put_copy: ({{ input, items, source }}) => put("put_copy", input.slice(), items, source),
  }},
  destinations: {{ clone: ({{ input }}, out) => faulty === "clone" || out.set(input) }},
  begin() {{}},
  dims: (tensor) => [tensor.length],
  values: (tensor) => tensor,
}});
"""


class TypeScriptWorker(ScratchTest):
    def check(self, law, faulty, status):
        worker = ("--worker", f"node worker.mjs {faulty}")
        small = ("--cases=300", "--max-cells=100", "--json=report.json")
        self.tool("check", *worker, "--law", law, *small, status=status)
        return [one["fault"] for one in json.loads(Path("report.json").read_text())["failures"]]

    def test_a_huge_tensor_is_made_from_its_cycle_and_sampled(self):
        Path("worker.mjs").write_text(WORKER)
        self.assertIn(
            "5 passed", self.tool("check", "--worker=node worker.mjs", "--law=huge.clone")
        )

    def test_puts_and_destinations_reach_the_library(self):
        Path("worker.mjs").write_text(WORKER)
        for law, operation in [
            ("put.cells", "put"),
            ("put.copy", "put_copy"),
            ("destination.cells", "clone"),
        ]:
            with self.subTest(law):
                self.assertEqual(self.check(law, "nothing", status=0), [])
                self.assertEqual(self.check(law, operation, 1), [f"{operation}: wrong cells"])
