"""What the command prints. The project's schemas/ folder defines each of these."""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import PurePath
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

Gate = Literal["pass", "fail", "unchecked"]
Next = Literal["accept", "review", "resume", "redispatch", "escalate"]
Remedy = Literal[
    "report",
    "finish",
    "code",
    "tests",
    "artifact",
    "git",
    "revert",
    "restore",
    "configure",
    "inspect",
    "none",
]


@dataclass(frozen=True)
class Check:
    check: str
    passed: bool


@dataclass(frozen=True)
class Artifacts:
    directory: str
    report: str
    patch: str
    diagnostics: str


@dataclass(frozen=True)
class RunResult:
    """How a job or a validation ended. `summary` is the agent's word, and no evidence."""

    schema_version: Literal[1]
    status: Literal["changed", "unchanged", "blocked"]
    summary: str
    sources: list[str]
    blockers: list[str]
    validation: Literal["passed", "failed", "not_run"]
    checks: list[Check]
    artifacts: Artifacts

    @property
    def job_id(self) -> str:
        """What `apply_job` takes. Only a result of `run` has one."""
        return PurePath(self.artifacts.directory).name


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["error", "warning", "note"]
    next: Next
    field: str
    found: str
    message: str
    claimed: str | None = None
    fix: str | None = None
    undo: str | None = None
    paths: list[str] | None = None
    log: str | None = None
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Claim:
    field: str
    state: Literal["confirmed", "contradicted", "unchecked"]
    claimed: str
    found: str


@dataclass(frozen=True)
class Grade:
    """`status` says whether to rely on the report, and `next` what to do."""

    schema_version: Literal[1]
    status: Literal["usable", "unusable"]
    outcome: Literal["complete", "partial", "stopped", "truncated", "none"]
    gate: Gate
    next: Next
    findings: list[Finding]
    claims: list[Claim]
    checks: list[dict[str, Any]]
    baseline: dict[str, Any]
    usage: dict[str, Any]
    dispatch: str | None = None
    agent_id: str | None = None
    changes: list[dict[str, Any]] | None = None
    report: dict[str, Any] | None = None


@dataclass(frozen=True)
class Job:
    """`evidence` and `artifacts` are set once it has ended. The last four need `full=True`."""

    schema_version: Literal[1]
    job_id: str
    state: Literal["running", "completed", "failed", "cancelled"]
    event_cursor: int
    client_job_id: str | None = None
    queued: bool | None = None
    objective: str | None = None
    created_at: str | None = None
    ended_at: str | None = None
    evidence: dict[str, Any] | None = None
    artifacts: Artifacts | None = None
    canonical_events: list[dict[str, Any]] | None = None
    request: dict[str, Any] | None = None
    result: RunResult | None = None
    report: str | None = None
    grade: Grade | None = None


def decode(kind: Any, value: Any, where: str = "the output") -> Any:
    """Builds a `kind` from JSON, ignoring unknown keys. Raises ValueError on any other misfit."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if value is None else decode(arguments[0], value, where)
    if origin is list and isinstance(value, list):
        return [decode(arguments[0], item, where) for item in value]
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**{f.name: decode(f.type, value.get(f.name), f.name) for f in fields(kind)})
    fits = value in arguments if origin is Literal else type(value) is (origin or kind)
    if not fits:
        raise ValueError(f"{where} is {value!r:.80}")
    return value
