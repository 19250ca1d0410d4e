"""Runs the returnslip command, never through a shell."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from ._types import decode

T = TypeVar("T")
Path = str | os.PathLike[str]

OLDEST_COMMAND = (0, 2)
SECONDS_TO_CANCEL = 5
# Where the script is, seen from returnslip.cmd: in a global install, a project's, and a clone.
SCRIPTS = ("node_modules/returnslip/bin/returnslip", "../returnslip/bin/returnslip", "returnslip")


class ReturnslipError(Exception):
    """No result was possible.

    `code` is the command's own, or one of `missing`, `too-old`, `timeout`, `protocol` and `failed`.
    """

    def __init__(self, message: str, code: str = "failed") -> None:
        super().__init__(message)
        self.code = code


def flags(**options: Path | bool | Sequence[str] | None) -> list[str]:
    """Each value is joined to its flag, so that none can be read as another flag."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, str | os.PathLike):
            words.append(f"{flag}={os.fspath(value)}")
        elif value:
            words += [f"{flag}={item}" for item in value]
    return words


def call(
    kind: type[T],
    arguments: list[str],
    cwd: Path | None,
    timeout: float | None,
    stdin: str | None = None,
    key: str | None = None,
) -> T:
    """Gives the command's JSON, or one `key` of it, as a `kind`."""
    status, output, errors = _execute(arguments, cwd, timeout, stdin)
    try:
        reply = json.loads(output)
        if isinstance(reply, dict) and isinstance(reply.get("error"), str):
            failure = ReturnslipError(reply["error"], str(reply.get("code", "failed")))
        else:
            decoded: T = decode(kind, decode(dict, reply).get(key) if key else reply)
            return decoded
    except ValueError as misfit:
        if status != 0 and not output.strip():
            cause = errors.strip().removeprefix("returnslip: ")
            failure = ReturnslipError(cause or f"returnslip exited with {status}")
        else:
            failure = ReturnslipError(
                f"returnslip's output is not the contract's: {misfit}", "protocol"
            )
    if failure.code in ("usage", "protocol", "failed"):
        _refuse_old_command()
    raise failure


def _refuse_old_command() -> None:
    version = _execute(["--version"], None, SECONDS_TO_CANCEL, None)[1].strip()
    match = re.fullmatch(r"(\d+)\.(\d+)\.\S+", version)
    if match and (int(match[1]), int(match[2])) < OLDEST_COMMAND:
        needed = ".".join(map(str, OLDEST_COMMAND))
        raise ReturnslipError(
            f"returnslip {version} is too old. Install {needed} or later.", "too-old"
        )


def _execute(
    arguments: list[str], cwd: Path | None, timeout: float | None, stdin: str | None
) -> tuple[int, str, str]:
    name = os.environ.get("RETURNSLIP_BIN") or "returnslip"
    program = shutil.which(name)
    if program is None:
        raise ReturnslipError(
            f"cannot find {name}. Put it on PATH, or set RETURNSLIP_BIN.", "missing"
        )
    # `run` cancels its job when this pipe closes, as it does even if this process is killed.
    watched, lifeline = os.pipe()
    with open(watched, "rb"), open(lifeline, "wb") as held:
        try:
            process = subprocess.Popen(
                [*_launcher(os.path.abspath(program)), *arguments],
                cwd=cwd,
                env={**os.environ, "RETURNSLIP_CANCEL_ON_EOF": "1"},
                stdin=watched if stdin is None else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
        except (OSError, ValueError) as cause:
            raise ReturnslipError(f"cannot start {name}: {cause}") from cause
        with process:
            try:
                output, errors = process.communicate(stdin, timeout)
            except BaseException as interruption:
                held.close()
                _stop(process)
                if not isinstance(interruption, subprocess.TimeoutExpired):
                    raise
                raise ReturnslipError(
                    f"returnslip timed out after {timeout} s.", "timeout"
                ) from None
    return process.returncode, output, errors


def _launcher(program: str) -> list[str]:
    """Windows would hand a `.cmd` file to its shell, so Node is given the script behind it."""
    if not program.lower().endswith((".cmd", ".bat")):
        return [program]
    for name in SCRIPTS:
        script = os.path.join(os.path.dirname(program), name)
        if os.path.isfile(script):
            return ["node", script]
    raise ReturnslipError(f"cannot find the script that {program} starts.", "missing")


def _stop(process: "subprocess.Popen[str]") -> None:
    if os.name == "posix":
        process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(SECONDS_TO_CANCEL)
    process.kill()
