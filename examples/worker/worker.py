"""A whole worker, with no kit. Its library is a list of four-byte cells, which it can flip."""

import base64
import json
import sys
from typing import Any

tensors: dict[str, list[bytes]] = {}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    match request["op"]:
        case "hello":
            profile = {"min_rank": 1, "max_rank": 1, "invalid_requests": False}
            return {"protocol": 1, "operations": ["from_values", "flip"], "profile": profile}
        case "begin":
            tensors.clear()
        case "from_values":
            cells = base64.b64decode(request["values"])
            tensors[request["out"]] = [cells[k : k + 4] for k in range(0, len(cells), 4)]
        case "flip":
            tensors[request["out"]] = tensors[request["in"]][::-1]
        case "dims":
            return {"dims": [len(tensors[request["in"]])]}
        case "values":
            return {"values": base64.b64encode(b"".join(tensors[request["in"]])).decode()}
    return {}


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
