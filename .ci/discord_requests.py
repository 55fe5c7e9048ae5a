"""Checks the bot's requests, as the stand-in kept them, against Discord's OpenAPI description.

Usage: discord_requests.py OPENAPI.json REQUESTS.jsonl
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match


def operation(api: dict[str, Any], method: str, path: str) -> tuple[str, Any]:
    """The route that fits, preferring a literal such as @original to a parameter."""
    routes: list[str] = list(api["paths"])
    for route in sorted(routes, key=lambda route: route.count("{")):
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route), path):
            return route, api["paths"][route].get(method.lower())
    return path, None


def faults(api: dict[str, Any], described: Any, body: Any) -> Iterator[str]:
    if described is None:
        yield "there is no such operation"
        return
    if "requestBody" not in described:
        return
    # Discord's reference numbers a new file by its index; the description has only snowflakes.
    if isinstance(body, dict):
        for file in body.get("attachments") or []:
            file["id"] = str(file["id"])
    schema = described["requestBody"]["content"]["application/json"]["schema"]
    validator = Draft202012Validator({**schema, "components": api["components"]})
    error = best_match(validator.iter_errors(body))
    if error is not None:
        yield f"at {error.json_path}: {error.message[-300:]}"


def main(description: str, kept: str) -> int:
    api = json.loads(Path(description).read_text(encoding="utf-8"))
    checked: Counter[str] = Counter()
    failures: set[str] = set()
    with open(kept, encoding="utf-8") as lines:
        for line in set(lines):
            request = json.loads(line)
            route, described = operation(api, request["method"], request["path"])
            name = f"{request['method']} {route}"
            checked[name] += 1
            failures.update(f"{name} {it}" for it in faults(api, described, request["body"]))
    for name, count in sorted(checked.items()):
        print(f"{count:5} {name}")
    for failure in sorted(failures):
        print(failure, file=sys.stderr)
    return 1 if failures or not checked else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
