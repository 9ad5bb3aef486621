"""A worker for vectors. Its argument is a statement to run before it answers each request."""

import base64
import json
import os  # noqa: F401
import subprocess  # noqa: F401
import sys
import time  # noqa: F401

tensors = {}
for line in sys.stdin:
    request = json.loads(line)
    op, t, answer = request["op"], tensors.get(request.get("in")), {}
    if op == "hello":
        profile = {
            "min_rank": 1,
            "max_rank": 1,
            "invalid_requests": False,
            "dtypes": ["f32", "c128"],
            "options": {"n": [1, 2]},
        }
        answer = {
            "protocol": 1,
            "operations": ["from_values", "flip", "read", "slice"],
            "profile": profile,
        }
    elif op == "begin":
        width, options = {"f32": 4, "c128": 16}[request["dtype"]], request["options"]
    elif op == "from_values":
        data = base64.b64decode(request["values"])
        tensors[request["out"]] = [data[k : k + width] for k in range(0, len(data), width)]
    elif op == "flip":
        tensors[request["out"]] = t[::-1]
    elif op == "slice":
        tensors[request["out"]] = t[request["start"] : request["stop"] : request["step"]]
    elif op == "read":
        answer = {"value": "0x" + t[request["at"][0]][::-1].hex()}
    elif op == "dims":
        answer = {"dims": [len(t)]}
    elif op == "values":
        answer = {"values": base64.b64encode(b"".join(t)).decode()}
    exec(sys.argv[1])
    print("\n" + (answer if isinstance(answer, str) else json.dumps(answer)), flush=True)
