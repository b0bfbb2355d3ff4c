"""Corrects one file. An edit is kept only if the entry is verified afterwards, and as the same work."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from kg_verify.model import Correction, Decision, KgVerifyError, Proposal, Reference, Result
from kg_verify.normalise import titles
from kg_verify.resolve.work_versions import show
from kg_verify.store.reader import Reader
from kg_verify.verify.fixing import old_year
from kg_verify.verify.fixing.amendments import Amendment, CannotFix
from kg_verify.verify.fixing.editable_files import ListFile
from kg_verify.verify.fixing.formats import editable
from kg_verify.verify.fixing.formats.editable import Edit, EditableEntry
from kg_verify.verify.fixing.plans import correction, identifier_plan, upgrade
from kg_verify.verify.fixing.plans.grounds import Grounds, versions_of

_GUESSED_ENCODING = "The file's encoding was guessed. Name it with --encoding."


class FixContext(NamedTuple):
    """What all files of one run share."""

    reader: Reader
    # With decisions and accepted entries applied.
    check: Callable[[Iterable[Reference]], Iterator[Result]]
    decisions: list[Decision]
    only: Collection[str]
    upgrade: bool
    add_ids: bool
    ask: Callable[[Proposal], bool] | None


class _Draft(NamedTuple):
    edit: Edit
    doubts: list[str]


def _outside_ascii(text: str) -> str:
    return "".join(char for char in text if not char.isascii())


def _records(result: Result) -> set[str]:
    return {source.record for source in result.work.sources} if result.work else set()


class _FileRun:
    def __init__(self, file: ListFile, context: FixContext) -> None:
        self._file, self._context = file, context
        self._text, self._entries = file.text, file.entries(file.text)
        self.keys = [entry.reference.key for entry in self._entries]
        self._wanted = [
            at
            for at, key in enumerate(self.keys)
            if (key in context.only if context.only else file.cited_keys is None or key in file.cited_keys)
        ]
        # By an entry's position: its latest result, and why an edit to it was not made.
        self._results: dict[int, Result] = {}
        self._reasons: dict[int, str] = {}

    def _correction(self, result: Result) -> Amendment | None:
        if not result.flagged:
            return None
        cited, wrong = result.reference, {found.field for found in result.findings if found.severity != "note"}
        if cited.guessed_encoding and not all(show(getattr(cited, field, "")).isascii() for field in wrong):
            raise CannotFix(_GUESSED_ENCODING)
        # A decision no longer applies once the entry has changed in more, and the graph's value must not come back.
        for decision in self._context.decisions if not result.review else ():
            title = decision.ruling.values.get("title") or (decision.result and decision.result.reference.title)
            if wrong & decision.ruling.values.keys() and titles.key(title or "") == titles.key(cited.title or ""):
                raise CannotFix(f"{decision.ruling.by} has reviewed this work, and gave another value than the graph.")
        return correction.plan(result, self._context.reader)

    def _upgrade(self, result: Result) -> Amendment | None:
        sound = result.verdict in ("verified", "unverifiable") and not result.review and result.accepted is None
        return upgrade.plan(result, self._context.reader) if sound else None

    def _doi(self, result: Result) -> Amendment | None:
        if result.verdict != "verified" or result.review or result.reference.doi or not result.work:
            return None
        reader = self._context.reader
        return identifier_plan.with_doi(Grounds(result.reference, *versions_of(result.work, reader), reader))

    def _draft(self, at: int, change: Amendment) -> _Draft:
        entry, encoding = self._entries[at], self._file.encoding
        before, after = self._text[entry.start : entry.end], entry.edited(change)
        if after == before:
            raise CannotFix("The wrong value is not in a field that can be edited.")
        if encoding.guessed and _outside_ascii(before) != _outside_ascii(after):
            raise CannotFix(_GUESSED_ENCODING)
        if after.encode(encoding.name, "replace").decode(encoding.name) != after:
            raise CannotFix(f"The right value has letters that {encoding.name} lacks. Save the file as UTF-8.")
        return _Draft(Edit(entry.start, entry.end, after), change.doubts)

    def _drafts(self, plan: Callable[[Result], Amendment | None]) -> dict[int, _Draft]:
        drafts = {}
        for at, result in self._results.items():
            try:
                if not result.reference.problem and (change := plan(result)):
                    if change.doubts and not self._context.ask:
                        raise CannotFix(change.doubts[0])
                    drafts[at] = self._draft(at, change)
            except CannotFix as reason:
                self._reasons.setdefault(at, str(reason))
        return drafts

    def _objection(self, before: Result, after: Result, edited: EditableEntry) -> str | None:
        """Why an edited entry is not to be kept."""
        if correction.is_reviewed(before) and not after.reference.problem:
            return None
        if after.verdict != "verified":
            said = after.findings[0].message if after.findings else ""
            return f"It would still be {after.verdict.replace('_', ' ')} after the edit. {said}".strip()
        assert before.work
        versions = versions_of(before.work, self._context.reader)[1]
        if _records(after).isdisjoint(witness.iri for version in versions for witness in version.witnesses):
            return "It would cite another work after the edit."
        # A preprint's year was not wrong, and a remark may well have it.
        if before.flagged and (field := old_year.field_with_copy(before.reference, after, edited.fields())):
            return f"Its `{field}` has the wrong year too."
        return None

    def _agreed(self, at: int, draft: _Draft) -> bool:
        ask, (start, end, text) = self._context.ask, draft.edit
        return not ask or ask(
            Proposal(self._results[at], self._text[start:end], text, list(dict.fromkeys(draft.doubts)))
        )

    def _step(self, plan: Callable[[Result], Amendment | None]) -> list[str]:
        """Makes the edits of one kind that stand a second check, and returns their keys."""
        drafts = self._drafts(plan)
        if not drafts:
            return []
        edited = self._file.entries(editable.applied(self._text, (draft.edit for draft in drafts.values())))
        if len(edited) != len(self._entries):
            raise KgVerifyError(
                f"{self._file.file.name}: its entries cannot be edited one by one. Nothing was changed."
            )
        kept = []
        for at, after in zip(drafts, list(self._context.check(edited[at].reference for at in drafts)), strict=True):
            if objection := self._objection(self._results[at], after, edited[at]):
                self._reasons.setdefault(at, objection)
            elif self._agreed(at, drafts[at]):
                kept.append(at)
                if correction.is_reviewed(self._results[at]):  # No later step may change a reviewer's values.
                    del self._results[at]
                else:
                    self._results[at] = after
            else:
                self._reasons.setdefault(at, "You chose to leave it.")
        self._text = editable.applied(self._text, (drafts[at].edit for at in kept))
        self._entries = edited if len(kept) == len(drafts) else self._file.entries(self._text)
        return [self.keys[at] for at in kept]

    def correction(self) -> Correction:
        context, file = self._context, self._file
        checked = context.check(self._entries[at].reference for at in self._wanted)
        self._results = dict(zip(self._wanted, checked, strict=True))
        fixed = self._step(self._correction)
        upgraded = self._step(self._upgrade) if context.upgrade else []
        left = {at: result for at, result in self._results.items() if result.flagged or result.reference.problem}
        not_upgraded = {self.keys[at]: reason for at, reason in self._reasons.items() if at not in left}
        with_ids = self._step(self._doi) if context.add_ids else []
        return Correction(
            file.file.name,
            file.encoding.name,
            file.text,
            self._text,
            fixed,
            list(left.values()),
            file.file.data,
            file.encoding.mark,
            reasons=[self._reasons.get(at, "It could not be read.") for at in left],
            upgraded=upgraded,
            not_upgraded=not_upgraded,
            with_ids=with_ids,
        )


def correct(files: list[ListFile], context: FixContext) -> list[Correction]:
    runs = [_FileRun(file, context) for file in files]
    keys = {key for run in runs for key in run.keys}
    if unknown := [key for key in context.only if key not in keys]:
        raise KgVerifyError(f"{', '.join(file.file.name for file in files)}: no entry has the key {unknown[0]!r}.")
    return [run.correction() for run in runs]
