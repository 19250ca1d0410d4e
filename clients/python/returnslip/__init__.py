"""Delegates jobs and checks agents' reports, through the returnslip command.

Each call takes `cwd`, any folder of the repository, and `timeout`, in seconds. A blocked job and an
unusable report are results. `ReturnslipError` is raised only where there is no result.
"""

import json
import os
import time
from collections.abc import Sequence
from typing import Any

from ._command import Path, ReturnslipError, call, flags
from ._types import Artifacts, Check, Claim, Finding, Grade, Job, RunResult

__all__ = [
    "Artifacts",
    "Check",
    "Claim",
    "Finding",
    "Grade",
    "Job",
    "ReturnslipError",
    "RunResult",
    "apply_job",
    "begin",
    "cancel_job",
    "check",
    "get_job",
    "list_jobs",
    "run",
    "submit_job",
    "validate",
    "wait_job",
]


def run(
    objective: str,
    *,
    base: str | None = None,
    allow: Sequence[str] = (),
    forbid: Sequence[str] = (),
    profile: str | None = None,
    review: bool = False,
    cwd: Path | None = None,
    timeout: float | None = None,
) -> RunResult:
    """Has an agent do a job, and waits. A timeout or an interrupt cancels the job."""
    options = flags(base=base, allow=allow, forbid=forbid, profile=profile, review=review)
    return call(RunResult, ["run", "--json", *options, "--", objective], cwd, timeout)


def validate(
    patch: Path,
    *,
    base: str | None = None,
    allow: Sequence[str] = (),
    forbid: Sequence[str] = (),
    allow_test_changes: bool | Sequence[str] = False,
    cwd: Path | None = None,
    timeout: float | None = None,
) -> RunResult:
    """Grades a patch file, and runs the checks on it. A relative path starts at `cwd`.

    `allow_test_changes` is True, or the globs of the tests that may change.
    """
    options = flags(base=base, allow=allow, forbid=forbid)
    if isinstance(allow_test_changes, bool):
        options += flags(allow_test_changes=allow_test_changes)
    else:
        options += flags(allow_test_changes_in=allow_test_changes)
    return call(RunResult, ["validate", "--json", *options, "--", os.fspath(patch)], cwd, timeout)


def begin(
    *,
    brief: dict[str, Any] | None = None,
    task: str | None = None,
    resume: str | None = None,
    cwd: Path | None = None,
    timeout: float | None = None,
) -> str:
    """Records a dispatch before an agent starts, and gives its id."""
    arguments = ["begin", "--json", *flags(brief="-", task=task or None, resume=resume)]
    return call(str, arguments, cwd, timeout, json.dumps({"brief": brief or {}}), "id")


def check(
    text: str,
    *,
    dispatch: str | None = None,
    base: str | None = None,
    transcript: Path | None = None,
    fresh: bool = False,
    lenient: bool = False,
    cwd: Path | None = None,
    timeout: float | None = None,
) -> Grade:
    """Grades an agent's final message against the disk."""
    options = flags(
        dispatch=dispatch, base=base, transcript=transcript, fresh=fresh, lenient=lenient
    )
    return call(Grade, ["check", "--json", *options], cwd, timeout, text)


def submit_job(
    request: str | dict[str, Any], *, cwd: Path | None = None, timeout: float | None = None
) -> Job:
    """Starts a job that outlives this process, from an objective or a whole request."""
    text = json.dumps({"objective": request} if isinstance(request, str) else request)
    return call(Job, ["jobs", "submit", "--request=-"], cwd, timeout, text)


def get_job(
    job_id: str, *, full: bool = False, cwd: Path | None = None, timeout: float | None = None
) -> Job:
    """Gives a job as it stands."""
    detail = flags(detail="full" if full else None)
    return call(Job, ["jobs", "get", *detail, "--", job_id], cwd, timeout)


def wait_job(job_id: str, *, cwd: Path | None = None, timeout: float | None = None) -> Job:
    """Gives a job in full once it has ended. After a timeout, the job goes on."""
    started = time.monotonic()
    while (job := get_job(job_id, full=True, cwd=cwd)).state == "running":
        if timeout is not None and time.monotonic() - started > timeout:
            raise ReturnslipError(f"job {job_id} is still running after {timeout} s.", "timeout")
        time.sleep(0.5)
    return job


def list_jobs(*, cwd: Path | None = None, timeout: float | None = None) -> list[Job]:
    """Gives the repository's jobs, oldest first."""
    return call(list[Job], ["jobs", "list"], cwd, timeout, key="jobs")


def cancel_job(job_id: str, *, cwd: Path | None = None, timeout: float | None = None) -> Job:
    """Gives the job once its agent has exited."""
    return call(Job, ["jobs", "cancel", "--", job_id], cwd, timeout)


def apply_job(
    job_id: str, *, force: bool = False, cwd: Path | None = None, timeout: float | None = None
) -> list[str]:
    """Applies a passed job's patch once all its files are ready, and gives their paths."""
    return call(
        list[str], ["jobs", "apply", *flags(force=force), "--", job_id], cwd, timeout, key="files"
    )
