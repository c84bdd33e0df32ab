"""Records: the data that checks and questions leave in a cell's output."""

from datetime import UTC, datetime
from typing import Any

from coro.course.work.saved import Cell, Notebook

MIME = "application/vnd.coro+json"
VERSION = 1

Record = dict[str, Any]

VERDICT_TEXTS = ("case", "miss", "finding", "diagnosis")
PRACTICE_RESULTS = ("right", "wrong", "shown", "skipped")


def new_record(kind: str, name: str, **fields: Any) -> Record:
    at = datetime.now(UTC).isoformat(timespec="milliseconds")
    return {"version": VERSION, "kind": kind, "name": name, "at": at, **fields}


def records_in(cell: Cell, kind: str | None = None) -> list[Record]:
    """The sound records of this version in a cell. Others stay in it, unread."""
    return [r for r in _stored(cell) if is_sound(r) and kind in (None, r["kind"])]


def records(notebook: Notebook, kind: str | None = None) -> list[Record]:
    return [record for cell in notebook["cells"] for record in records_in(cell, kind)]


def has_newer(cell: Cell) -> bool:
    """Whether a later version of the course has left a record in the cell."""
    versions = [record.get("version") for record in _stored(cell)]
    return any(isinstance(each, int) and each > VERSION for each in versions)


def predictions(notebook: Notebook) -> dict[str, Record]:
    """The record of each prediction that has a pick. Of copies, the earliest counts."""
    picked = sorted(records(notebook, "prediction"), key=time_of)
    return {record["name"]: record for record in reversed(picked)}


def time_of(record: Record) -> float:
    """When a record was made, in seconds since 1970; 0 if it does not say."""
    try:
        return datetime.fromisoformat(record["at"]).timestamp()
    except (KeyError, TypeError, ValueError, OSError):
        return 0


def record_of(output: dict[str, Any]) -> Record:
    """Of any version, and sound or not. It is empty if the output has none."""
    data = output.get("data")
    record = data.get(MIME) if isinstance(data, dict) else None
    return record if isinstance(record, dict) else {}


def _stored(cell: Cell) -> list[Record]:
    return [*map(record_of, cell["outputs"])] if cell["cell_type"] == "code" else []


def is_sound(record: Record) -> bool:
    """etc/labextension/records.js has the same rule. One table of cases holds both."""
    if type(record.get("version")) is not int or record["version"] != VERSION:
        return False
    match record:
        case {
            "kind": "verdict",
            "name": str(),
            "status": "passed" | "failed" | "not started",
            "judged": dict(),
        }:
            return all(isinstance(record.get(key), str) for key in VERDICT_TEXTS)
        case {
            "kind": "prediction" | "review",
            "name": str(),
            "choices": [*choices],
            "picks": [_, *_] as picks,
            "answer": answer,
        }:
            return all(isinstance(choice, str) for choice in choices) and all(
                type(n) is int and 0 <= n < len(choices) for n in (answer, *picks)
            )
        case {"kind": "practice", "name": str(), "number": n, "results": [*results]}:
            is_place = type(n) is int and n > 0 and n - len(results) in (0, 1)
            return is_place and all(each in PRACTICE_RESULTS for each in results)
    return False
