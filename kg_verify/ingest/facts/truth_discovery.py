"""Estimates each voice's reliability, and stores it for the resolver.

The work of a write follows what it changes. All voices are estimated together once a twentieth of the facts have come
or gone, or a large snapshot has. Until then, a voice is estimated against the others' stored figures once a twentieth
of its own subjects have been touched.
"""

from collections import Counter
from collections.abc import Collection, Iterable

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kg_verify.ingest.facts import voice_tally
from kg_verify.ingest.facts.contested_items import ContestedItems, contestable
from kg_verify.ingest.facts.voice_tally import Backlog, VoiceTally
from kg_verify.resolve import reliability
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.reliability import Item, TrackRecord
from kg_verify.store import rdf, reader
from kg_verify.store.facts import Documents
from kg_verify.store.queries import Term
from kg_verify.store.snapshots import describe, typed
from kg_verify.store.writer import Writer

_OUTDATING_SHARE = 0.05
# So few facts are estimated in full at every write.
_FEW_FACTS = 1000
# Between two voices, the data cannot say which is right.
_LEAST_VOICES = 3


def _voices(item: Item) -> set[str]:
    return {vote.witness.document.voice for vote in item}


class _Discovery:
    def __init__(self, writer: Writer) -> None:
        snapshots = reader.snapshots_in(writer.store)
        self._writer, self._store = writer, Documents(writer.store, snapshots)
        self._knowledge = Knowledge(self._store, learned=False)
        self._relations = contestable(self._knowledge)
        self._tally = VoiceTally(writer, snapshots)

    def _having(self, name: str, value: str | None = None) -> list[str]:
        term = None if value is None else Literal(value)
        quads = self._writer.store.quads_for_pattern(None, NamedNode(rdf.expand(name)), term, DefaultGraph())
        return [str(quad.subject)[1:-1] for quad in quads]

    def _replace(self, outdated: Iterable[str], records: Iterable[TrackRecord]) -> None:
        quads = []
        for record in records:
            said: list[tuple[str, Term]] = [
                ("kgv:ofVoice", Literal(record.voice)),
                ("kgv:ofRelation", Literal(record.relation)),
                ("kgv:reliability", typed(f"{record.reliability:.4f}", "xsd:decimal")),
                ("kgv:origin", Literal(record.origin)),
            ]
            quads += describe(reliability.iri(record.voice, record.relation), "kgv:Reliability", said)
        self._writer.metadata.delete(outdated)
        self._writer.metadata.state(quads)

    def _has_enough_voices(self) -> bool:
        found = set()
        for voice in (voice for counts in self._tally.held for voices in counts.values() for voice in voices):
            found.add(voice)
            if len(found) >= _LEAST_VOICES:
                return True
        return False

    def _sizes(self, relation: str) -> Counter[str]:
        return voice_tally.by_voice(self._tally.held, self._relations.get(relation, ()))

    def _contested(self, relation: str) -> ContestedItems:
        return ContestedItems(self._knowledge, self._relations.get(relation, {}))

    def _estimate_all(self) -> None:
        relations = self._relations if self._has_enough_voices() else {}
        items = {name: self._contested(name).of_all(self._sizes(name)) for name in relations}
        origins = reliability.copies(item for each in items.values() for item in each)
        records = [record for name, each in items.items() for record in reliability.estimate(name, each, origins)]
        self._replace(self._having("kgv:reliability"), records)
        self._tally.backlog = Backlog()

    def _meanings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, properties in self._relations.items():
            for iri in properties:
                found.setdefault(iri, []).append(name)
        return found

    def _note_changes(self) -> None:
        """A property that comes to mean something else, as by being declared single-valued, counts as loaded anew."""
        tally, meanings = self._tally, self._meanings()
        backlog, changes = tally.backlog, [one.counts for one in tally.changes]
        backlog.facts += voice_tally.total(changes)
        for iri in sorted({*meanings, *backlog.meanings}):
            now, before = meanings.get(iri, []), backlog.meanings.get(iri, [])
            changed = voice_tally.by_voice(changes, [iri])
            if now != before:
                reread = voice_tally.by_voice(tally.held, [iri]) - changed
                backlog.facts += reread.total()
                changed += reread
            for name in {*now, *before} if changed else ():
                backlog.by_relation[name] = dict(changed + Counter(backlog.by_relation.get(name, {})))

    def _due(self, relation: str) -> tuple[set[str], list[Item]]:
        """The voices whose record is outdated, and all that they speak of. They leave the backlog."""
        sizes, contested = self._sizes(relation), self._contested(relation)
        waiting = Counter(self._tally.backlog.by_relation[relation])
        # A voice also wins or loses by what others have come to say of its subjects, or no longer say.
        touched = {
            subject
            for change in self._tally.changes
            for iri in self._relations.get(relation, ())
            for subject in (change.subjects or {}).get(iri, ())
        }
        own = voice_tally.by_voice((change.counts for change in self._tally.changes), self._relations.get(relation, ()))
        waiting += contested.speakers(touched) - own
        due = {voice for voice, count in waiting.items() if count >= _OUTDATING_SHARE * sizes[voice]}
        items = contested.of_voices(due) if len(sizes) > 1 else []
        self._tally.backlog.by_relation[relation] = {voice: n for voice, n in waiting.items() if voice not in due}
        return due, items

    def _stored_origins(self, voices: Iterable[str]) -> dict[str, str]:
        """Of those that have a copy or are one."""
        origins = {}
        for voice in voices:
            for origin in [self._store.described(iri)["origin"] for iri in self._having("kgv:ofVoice", voice)[:1]]:
                sharers = (self._store.described(iri)["ofVoice"] for iri in self._having("kgv:origin", origin))
                if origin != voice or any(other != voice for other in sharers):
                    origins[voice] = origin
        return origins

    def _stored_figures(self, relation: str, voices: Collection[str]) -> dict[str, float | None]:
        stored = {voice: self._store.described(reliability.iri(voice, relation)) for voice in voices}
        return {voice: float(facts["reliability"]) if facts else None for voice, facts in stored.items()}

    def _estimate_due(self) -> bool:
        """Returns false if copies have come or gone, which only all the facts together can settle."""
        outdated, records = list[str](), list[TrackRecord]()
        for relation in list(self._tally.backlog.by_relation):
            due, items = self._due(relation)
            speaking = due.union(*map(_voices, items))
            origins = self._stored_origins(speaking)
            if due.intersection(reliability.copies(items)) != due.intersection(origins):
                return False
            outdated += [reliability.iri(voice, relation) for voice in due]
            records += reliability.estimate(relation, items, origins, self._stored_figures(relation, speaking - due))
        self._replace(outdated, records)
        return True

    def run(self) -> None:
        tally = self._tally
        self._note_changes()
        held = voice_tally.total(tally.held)
        listed = all(one.subjects is not None for one in tally.changes)
        small_change = listed and held > _FEW_FACTS and tally.backlog.facts < _OUTDATING_SHARE * held
        if not (small_change and self._has_enough_voices() and self._estimate_due()):
            self._estimate_all()
        tally.backlog.meanings = self._meanings()
        tally.save()


def update(writer: Writer) -> None:
    _Discovery(writer).run()
