"""Python imports this as it starts, in a check that has this folder on PYTHONPATH.

RETURNSLIP_TREES lists the tree under test, and then the project's other trees. An
editable install of one of those is pointed at the first.

RETURNSLIP_CHECKOUT has the time at which a fresh checkout was made, and its path. An
installer may not write to a virtual environment elsewhere that is older.

RETURNSLIP_UNITTEST asks unittest, Django's runner and doctest to name each test.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

# Importing `typing` would slow down the start of every Python.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TREES = [tree for tree in os.getenv("RETURNSLIP_TREES", "").split(os.pathsep) if tree]


def split_tree(path: str) -> tuple[str, str] | None:
    """The tree that holds a path, and the path within it. Trees may be nested."""
    real = os.path.realpath(path)
    for tree in sorted(TREES, key=len, reverse=True):
        if (real + os.sep).startswith(tree + os.sep):
            return tree, os.path.relpath(real, tree)
    return None


def counterpart(path: str) -> str:
    """The same source in the tree under test. What is installed stays where it is."""
    found = split_tree(path) if os.path.isabs(path) else None
    if not found or found[0] == TREES[0] or "site-packages" in path:
        return path
    own = os.path.normpath(os.path.join(TREES[0], found[1]))
    return own if os.path.exists(own) or not is_ignored(found[0], path) else path


def is_ignored(tree: str, path: str) -> bool:
    import subprocess

    command = ["git", "-C", tree, "check-ignore", "--quiet", "--", path]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


class Redirected:
    """Wraps the import hook by which an editable install finds its package."""

    def __init__(self, hook: object) -> None:
        self.hook = hook

    def __getattr__(self, name: str) -> object:
        return getattr(self.hook, name)

    def find_spec(self, name: str, *rest: object) -> ModuleSpec | None:
        from importlib.util import spec_from_file_location

        spec: ModuleSpec | None = self.hook.find_spec(name, *rest)  # type: ignore[attr-defined]
        if not spec or not spec.origin:
            return spec
        own = counterpart(spec.origin)
        if own == spec.origin:
            return spec
        return spec_from_file_location(name, own) if os.path.exists(own) else None


class BuiltModules:
    """Lends a module that a build wrote into another tree, such as `_version.py`."""

    @staticmethod
    def find_spec(
        name: str, path: list[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        places = [split_tree(folder) for folder in path or []]
        for inner in [place[1] for place in places if place and place[0] == TREES[0]]:
            for tree in TREES[1:]:
                spec = PathFinder.find_spec(name, [os.path.join(tree, inner)])
                if spec and spec.origin and is_ignored(tree, spec.origin):
                    return spec
        return None


def point_at_own_tree() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [each if each == here else counterpart(each) for each in sys.path]
    for index, hook in enumerate(sys.meta_path):
        if "editable" in getattr(hook, "__module__", ""):
            sys.meta_path[index] = Redirected(hook)
    sys.meta_path.append(BuiltModules)  # type: ignore[arg-type]


def guard_environment(made_at: str, checkout: str) -> None:
    prefix = os.path.join(os.path.realpath(sys.prefix), "")
    marker = os.path.join(prefix, "pyvenv.cfg")
    is_older = os.path.exists(marker) and os.path.getmtime(marker) < float(made_at)
    if not is_older or prefix.startswith(os.path.join(os.path.realpath(checkout), "")):
        return

    def refuse_writes(event: str, args: tuple[Any, ...]) -> None:
        is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if not is_write and event not in ("os.mkdir", "os.remove", "os.rename"):
            return
        names = args[:2] if event == "os.rename" else args[:1]
        for name in [os.fsdecode(each) for each in names if not isinstance(each, int)]:
            folder = os.path.join(os.path.realpath(os.path.dirname(name)), "")
            if folder.startswith(prefix) and "__pycache__" not in name:
                sys.exit(
                    f"returnslip: a fresh checkout may not install into {sys.prefix}. "
                    "Activate it and call its programs by name, so that a copy is used."
                )

    sys.addaudithook(refuse_writes)


def make_unittest_verbose() -> None:
    from unittest import TextTestRunner

    run = TextTestRunner.run

    def run_verbosely(runner: TextTestRunner, test: Any) -> Any:
        # Only the outermost run. A test may start another, and read its output.
        TextTestRunner.run = run  # type: ignore[method-assign]
        os.environ.pop("RETURNSLIP_UNITTEST", None)
        runner.verbosity = 2
        return run(runner, test)

    TextTestRunner.run = run_verbosely  # type: ignore[assignment,method-assign]


def name_each_test() -> None:
    words = [os.path.basename(word) for word in getattr(sys, "orig_argv", sys.argv)]
    is_django = "test" in words and {"manage.py", "django-admin", "django"} & {*words}
    if "unittest" in words or is_django:
        make_unittest_verbose()
    elif sys.argv[0] == "-m" and words[-len(sys.argv)] == "doctest":
        del os.environ["RETURNSLIP_UNITTEST"]
        sys.argv.insert(1, "-v")


def run_hidden_sitecustomize() -> None:
    """This file hides any other of its name, such as Debian's or Homebrew's."""
    from importlib.util import module_from_spec

    others = [each for each in sys.path if each != os.path.dirname(__file__)]
    spec = PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


run_hidden_sitecustomize()
if TREES:
    point_at_own_tree()
# An audit hook slows a program down, so only installers get one.
if os.getenv("RETURNSLIP_CHECKOUT") and {"install", "uninstall", "develop"} & {*sys.argv}:
    guard_environment(*os.environ["RETURNSLIP_CHECKOUT"].split(" ", 1))
if os.getenv("RETURNSLIP_UNITTEST"):
    name_each_test()
