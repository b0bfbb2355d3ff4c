"""Correcting a user's files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypedDict

from kg_verify.api.configuration import StrPath
from kg_verify.model import Correction, Decision, KgVerifyError, Paper, Proposal, Reference, Result
from kg_verify.store.reader import Reader

Check = Callable[[Iterable[Reference]], Iterator[Result]]


class FixOptions(TypedDict, total=False):
    # Whether to replace the files.
    write: bool
    encoding: str | None
    # The keys of the entries that may change.
    only: Iterable[str]
    upgrade: bool
    add_ids: bool
    # The file that lists accepted entries.
    config: StrPath | None
    # Hears of each edit, also of the doubtful ones, and says whether to make it.
    ask: Callable[[Proposal], bool] | None


def _accepting(check: Check, config: Path) -> Check:
    from kg_verify.verify.references import accepted

    return lambda references: iter(next(accepted.applied(config, [Paper("", results=list(check(references)))])).results)


def corrections(
    paths: Iterable[StrPath],
    options: FixOptions,
    reader: Reader,
    check: Check,
    decisions: list[Decision],
    *,
    single: bool,
) -> list[Correction]:
    from kg_verify.verify.fixing import editable_files, file_fix, saving

    if unknown := options.keys() - FixOptions.__optional_keys__:
        raise TypeError(f"fix() got an unexpected keyword argument {min(unknown)!r}")
    inputs = [Path(path) for path in paths]
    if options.get("write") and Path("-") in inputs:
        raise KgVerifyError("Standard input cannot be written to. Name a file, or apply the diff.")
    files = editable_files.find(inputs, options.get("encoding"))
    if single and len(files) > 1:
        raise KgVerifyError(f"{inputs[0]} has {len(files)} lists of references. `fix_files` corrects them all.")
    config, only = options.get("config"), options.get("only", ())
    context = file_fix.FixContext(
        reader,
        _accepting(check, Path(config)) if config else check,
        decisions,
        {only} if isinstance(only, str) else set(only),
        options.get("upgrade", False),
        options.get("add_ids", False),
        options.get("ask"),
    )
    found = file_fix.correct(files, context)
    if options.get("write"):
        saving.write(found)
    return found
