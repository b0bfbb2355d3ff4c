#!/usr/bin/env python3
"""Runs kg-verify from a checkout, or with `test` its tests. It sets up .venv on first use, and needs only Python."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras):
    """Installs the project, unless this pyproject.toml already was."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {VENV} ...", file=sys.stderr)
    if not shutil.which("pip", path=PYTHON.parent):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    command = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
        f"{ROOT}{extras}",
    ]
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(2)
    stamp.write_text(wanted)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("kg-verify needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call(
            [PYTHON, "-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", *arguments[1:]], cwd=ROOT
        )
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "kg_verify", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
