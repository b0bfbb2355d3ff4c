"""What a sentence says of publications."""

from itertools import combinations

from kg_verify.language.statements import Comparison, Named, Statement
from kg_verify.link import work_linker, work_names
from kg_verify.link.work_fit import LONG_NAME
from kg_verify.link.work_linker import WorkLink
from kg_verify.link.work_names import NameFit
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_details, work_pronouns, work_ties, work_words
from kg_verify.verify.claims.reading.draft import Draft, Topic
from kg_verify.verify.claims.reading.work_brackets import Subject
from kg_verify.verify.claims.reading.work_clauses import DETAILS, LINKS, WORKS, WorkClause
from kg_verify.verify.claims.reading.work_cues import MOST_SUBJECTS, spans_of, with_cues
from kg_verify.verify.claims.reading.work_details import Detail
from kg_verify.verify.claims.reading.work_spans import WorkSpan
from kg_verify.verify.claims.reading.work_subjects import SubjectFinder

_LOOSE = "These words may be about something else than the work."
_NO_TITLE = "The words in bold may name the work's idea, and not be its title."
_INDEFINITE = "The graph may lack the work that is meant."
# These stay unchecked even in a clause that was read.
_UNREAD = ("not", "word", "adverb", "noun", "employer", "position", "no position", "same year", "gap", "older", "newer")
_CLAIMING = (*WORKS, *DETAILS, *LINKS, *_UNREAD)
_MOST_CO_AUTHORS = 4


def _use(spans: list[WorkSpan]) -> None:
    for span in spans:
        for token in span.tokens:
            token.used = True


class _WorkReader:
    def __init__(self, draft: Draft, reader: Reader, knowledge: GraphKnowledge) -> None:
        self._draft, self._reader, self._knowledge = draft, reader, knowledge
        self._spans = spans_of(draft, reader)
        self._sure = bool(work_words.SURE_SIGN.search(draft.text)) or any(s.kind == "venue" for s in self._spans)
        work_pronouns.look_back(self._spans, draft, reader)
        self._found = SubjectFinder(self._spans)
        self._terms: dict[Subject, Named] = {}

    def _link(self, named: Named) -> WorkLink:
        return work_linker.link(self._reader, named)

    def _is_likely_work(self, subject: Subject, span: WorkSpan, named: Named, link: WorkLink) -> bool:
        """For a name that the cues do not prove to be a work's."""
        if span.kind == "phrase":
            return link.by_author
        if span.kind == "title":
            is_published = self._sure or any(clause.is_about_publishing for clause in subject.clauses)
            has_details = any(clause.of_kind(*DETAILS) for clause in subject.clauses)
            return bool(link.works) or (is_published and has_details and not span.text.islower())
        if self._sure:
            return bool(link.works or named.authors or (named.venue and named.year))
        # Products are released, created and developed too, and books and films have ordinary words for names.
        is_product = any(one.word in work_words.OF_PRODUCTS for one in self._spans)
        is_odd = work_names.is_coined(named.name) or (link.secure and " " in named.name)
        is_published = any(clause.of_kind("published", "appeared") for clause in subject.clauses)
        return bool(link.works) and (link.by_author or ((is_odd or is_published) and not is_product))

    def _is_read(self, subject: Subject, named: Named, link: WorkLink) -> bool:
        """Whether it is a publication. What is not is left to the reader of other facts."""
        span = subject.span
        if not span:
            cited = any(group.others for clause in subject.clauses for group in clause.of_kind("people"))
            return bool(link.works) or (cited and bool(named.year))
        if span.term and span.term != named and not link.by_name:
            return False
        is_long_title = span.kind == "title" and len(work_names.words(named.name)) >= LONG_NAME
        if link.secure and (link.by_author or is_long_title or span.term):
            return True
        return self._is_likely_work(subject, span, named, link) and not self._knowledge.linker.known([named.name])

    def _say(self, named: Named, detail: Detail, clause: WorkClause, doubt: str = "") -> None:
        tokens = [token for span in detail.spans for token in span.tokens]
        statement = Statement(subject=named, **detail.fields)
        if all(said.statement != statement for said in self._draft.said):
            self._draft.say(statement, tokens, aside=clause.aside, doubt=detail.doubt or doubt)
        _use(detail.spans)

    def _is_firm(self, clause: WorkClause, detail: Detail, link: WorkLink) -> bool:
        """Whether a detail that unknown words tie to its work is surely meant of it."""
        assert detail.source
        if work_ties.has_citation_shape(clause, detail.source):
            return True
        if detail.source.kind == "people":
            return (link.by_author and len(detail.source.people) > 1) or link.by_place
        return link.by_author and bool(clause.of_kind("people")) and bool(clause.of_kind("venue"))

    def _say_clause(self, subject: Subject, clause: WorkClause, link: WorkLink) -> None:
        found = work_details.details(clause)
        # A citation in brackets tells which work it is, and not that the words around are about it.
        own = [one for one in subject.clauses if one is clause or not one.in_brackets]
        is_vouched = link.by_author and any(one.of_kind("people") for one in own)
        doubt = (
            _LOOSE
            if clause.doubtful or (clause.loose and not (is_vouched or (link.by_place and clause.of_kind("venue"))))
            else ""
        )
        if not subject.span and clause.of_kind("a"):
            doubt = _INDEFINITE
        if subject.span and not link.by_name and self._draft.text[: subject.span.tokens[0].start].endswith("**"):
            doubt = _NO_TITLE
        for detail in found:
            is_weak = clause.bridged and not self._is_firm(clause, detail, link)
            self._say(self._terms[subject], detail, clause, _LOOSE if is_weak else doubt)
        if found or clause.of_kind(*LINKS):
            _use([span for span in clause.spans if span.kind not in _CLAIMING])
            for group in clause.of_kind("people"):
                if all(token.used for person in group.people for token in person.tokens):
                    _use([WorkSpan("", [token for token in group.tokens if not token.text[0].isupper()], "")])

    def _say_co_authors(self, clause: WorkClause) -> bool:
        """ "A and B have written together", where no work is named."""
        people = [person for group in clause.of_kind("people") for person in group.people]
        writing = clause.of_kind("wrote", "author") or (clause.of_kind("paper") and clause.of_kind("published", "made"))
        if clause.of_kind("venue", "year") or not writing or not 1 < len(people) <= _MOST_CO_AUTHORS:
            return False
        negations = clause.of_kind("not") if len(people) == 2 else []
        for first, second in combinations(people, 2):
            fields = {"subject": first.text, "relation": "co-author", "object": second.text, "negated": bool(negations)}
            statement = Statement.model_validate(fields)
            self._draft.say(statement, [token for span in (first, second, *negations) for token in span.tokens])
        _use([span for span in clause.spans if span.kind not in _CLAIMING])
        return True

    def _read_subject(self, subject: Subject) -> None:
        if not subject.span and self._say_co_authors(subject.clauses[0]):
            return
        named = with_cues(subject, self._spans, self._reader)
        if not subject.span and not (named.year or named.venue):
            return
        link = self._link(named)
        if not self._is_read(subject, named, link):
            return

        self._terms[subject] = named
        if subject.span and subject.span.term == named:
            # The cues are an earlier sentence's, and vouch for nothing in this one.
            link = link._replace(by_author=False, by_place=False)
        for clause in subject.clauses:
            self._say_clause(subject, clause, link)
        titles = [record.title for work in link.works for record in work.records.values()]
        _use([alias for alias in subject.aliases if self._is_alias(alias, titles, link)])

    def _is_alias(self, alias: WorkSpan, titles: list[str], link: WorkLink) -> bool:
        if alias.kind == "title":
            works = self._link(Named(name=alias.text, kind="work")).works
            return any(work.records.keys() & other.records.keys() for work in works for other in link.works)
        return any(work_names.likeness(alias.text, title) >= NameFit.START for title in titles)

    def _say_link(self, first: Subject, span: WorkSpan, second: Subject, clauses: list[WorkClause]) -> None:
        if first not in self._terms or second not in self._terms:
            return
        other = self._terms[second]
        if span.kind in ("cites", "preprint"):
            fields: dict[str, object] = {"relation": span.kind, "object": other}
        else:
            gaps = [] if span.number else [gap for clause in clauses for gap in clause.of_kind("gap")][:1]
            _use(gaps)
            number = gaps[0].number if gaps else span.number
            by = f"{number} years" if number else ""
            fields = {
                "relation": "year",
                "comparison": Comparison.model_validate({"order": span.kind, "than": other, "by": by}),
            }
        negations = [work_details.denials(clause)[span] for clause in clauses if span in work_details.denials(clause)]
        self._say(self._terms[first], Detail([span, *negations], fields | {"negated": bool(negations)}), WorkClause([]))
        for clause in clauses:
            _use([one for one in clause.spans if one.kind not in _CLAIMING])

    def _describe(self, spans: list[WorkSpan], subject: Subject) -> None:
        """ "The first author of T" becomes a variable, of which the reader of other facts may say more."""
        draft, marks = self._draft, [span for span in spans if span.kind == "position"]
        person = draft.variable("author")
        statement = Statement(
            subject=self._terms[subject], relation="author", object=person,
            position=int(marks[0].number) if marks else None, identifies=spans[0].kind != "a", tense="present",
        )  # fmt: skip
        draft.say(statement, [token for span in spans for token in span.tokens])
        draft.topics.append(Topic(self._terms[subject], "work", True))
        draft.join(spans[0].tokens[0].start, spans[-1].tokens[-1].end, "name", person)

    def _mark(self, subject: Subject, is_first: bool) -> None:
        """A name that was not found to be the work's stays unchecked, though the cues beside it led to a work."""
        named, span = self._terms[subject], subject.span
        # One that is only cited does not take over from the work that the text is about.
        is_in_passing = not span and any(topic.kind == "work" for topic in self._draft.topics)
        self._draft.topics.append(Topic(named, "work", is_first and not is_in_passing))
        link = self._link(named)
        if not span or not span.text or (span.kind == "phrase" and not (link.by_name and named.name == span.text)):
            return
        is_said = any(named == said.statement.subject for said in self._draft.said) or self._is_linked(subject)
        token = self._draft.join(span.tokens[0].start, span.tokens[-1].end, "work", named)
        token.used = is_said and (link.by_name or not link.works or span.kind == "earlier work")

    def _is_linked(self, subject: Subject) -> bool:
        return any(subject is second and span.tokens[0].used for _, span, second in self._found.links)

    def read(self) -> None:
        found = self._found
        linked = {subject for first, _, second in found.links for subject in (first, second)}
        described = {span: spans for spans in found.descriptions for span in spans}
        for subject in found.subjects[:MOST_SUBJECTS]:
            has_details = any(clause.of_kind(*DETAILS) for clause in subject.clauses)
            is_title = subject.span is not None and subject.span.kind == "title"
            is_paper = any(clause.of_kind("paper") for clause in subject.clauses)
            if has_details or is_title or is_paper or subject in linked or subject.span in described:
                self._read_subject(subject)
        for first, span, second in found.links:
            self._say_link(first, span, second, first.clauses + second.clauses)
        for number, subject in enumerate(self._terms):
            if subject.span in described and self._link(self._terms[subject]).works:
                self._describe(described[subject.span], subject)
            else:
                self._mark(subject, number == 0)
        if not self._terms and self._spans[0].kind in ("name", "title"):
            # Nothing was said of it, but a later "it" may stand for it.
            self._draft.topics.append(Topic(Named(name=self._spans[0].text, kind="work"), "work", True))


def read(draft: Draft, reader: Reader, knowledge: GraphKnowledge) -> None:
    """Joins each work's words into a token of the kind `work`, and says what the sentence claims of it."""
    has_sign = work_words.SURE_SIGN.search(draft.text) or work_words.ANY_SIGN.search(draft.text)
    # With no other facts, a sentence can be checked as nothing else.
    if draft.tokens and (has_sign or not knowledge.store.present):
        _WorkReader(draft, reader, knowledge).read()
