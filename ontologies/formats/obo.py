"""Read OBO 1.2 and 1.4. One flawed line costs a warning, never the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from ontologies.errors import FormatError
from ontologies.formats.assembly import Draft, local_name
from ontologies.formats.files import unix_newlines
from ontologies.formats.languages import Text, choose, choose_label
from ontologies.formats.vocabulary import OBO_STEM
from ontologies.terms import Edge, Relation, Scope, Synonym, Term

_SCOPES = {scope.name: scope for scope in Scope if scope is not Scope.HIDDEN}
_SYNONYM_TAGS = {"synonym": Scope.RELATED} | {f"{s}_synonym": s for s in _SCOPES.values()}
_ID_TAGS = frozenset({"is_a", "replaced_by", "consider", "alt_id", "subset", "namespace"})
_TAGS = {"id", "name", "def", "relationship", "is_obsolete", *_ID_TAGS, *_SYNONYM_TAGS}

_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*(\w*)')
# "Yahoo!" and "{2-aminoethyl}" are names: a comment follows a space, and a qualifier has an "=".
_BEFORE_COMMENT = re.compile(r'(?:\\.|"(?:[^"\\]|\\.)*+"|(?<=\S)!|[^!])*+')
_QUALIFIERS = re.compile(r'(?<!\\)\{\s*[^\s={}]+\s*=(?:"(?:[^"\\]|\\.)*+"|[^"{}])*+\}\s*$')
_LANGUAGE = re.compile(r'\{[^{}]*\blang(?:uage)?="?([A-Za-z-]+)')
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_STANDARD_RELATION = re.compile(r"(?:BFO|RO):\d+")
_IRI_SAFE = re.compile(r"[\w.:/#-]*")


@dataclass
class _Stanza:
    kind: str  # Empty for the header.
    line: int
    values: list[tuple[str, str, int]] = field(default_factory=list)  # Tag, value, line.


def read_obo(text: str, name: str, language: str) -> Draft:
    draft = Draft(name)
    text = unix_newlines(text)
    for stanza in _stanzas(text, draft):
        if stanza.kind == "Term":
            _add_term(stanza, draft, language)
        elif stanza.kind == "Typedef":
            _add_relation(stanza, draft, language)
        elif not stanza.kind:
            _read_header(stanza, draft)
    _check_ending(text, stanza, draft)
    return draft


def _stanzas(text: str, draft: Draft) -> Iterator[_Stanza]:
    stanza = _Stanza("", 1)
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if line.endswith("\\"):
            line = _join_continued(line, lines)
        tag, colon, value = line.partition(":")
        tag = tag.strip()
        if tag in _TAGS and colon:
            stanza.values.append((tag, value.strip(), number))
        elif not tag or tag[0] == "!":
            continue
        elif tag[0] == "[":
            yield stanza
            stanza = _Stanza(tag[1:].partition("]")[0].strip().title() or "?", number)
        elif not colon:
            draft.warn("Lines without a tag were skipped", f"line {number}")
        elif stanza.kind in ("", "Typedef"):
            stanza.values.append((tag, value.strip(), number))
    yield stanza


def _join_continued(line: str, lines: Iterator[tuple[int, str]]) -> str:
    parts = []
    while (len(line) - len(line.rstrip("\\"))) % 2:
        parts.append(line[:-1])
        line = next(lines, (0, ""))[1]
    return "".join([*parts, line])


def _read_header(header: _Stanza, draft: Draft) -> None:
    for tag, value, _ in header.values:
        word, _space, rest = value.partition(" ")
        if tag == "data-version":
            draft.version = _plain(value)
        elif tag == "ontology":
            draft.iri = word if ":" in word else f"{OBO_STEM}{word.removesuffix('.obo')}.owl"
        elif tag == "import":
            draft.imports.append(_plain(value))
        elif tag == "idspace" and rest.split():
            draft.prefixes[word] = _unescape(rest.split()[0])
        elif tag == "property_value" and (text := _QUOTED.match(rest.strip())):
            annotation = local_name(word).rpartition(":")[2]
            if annotation == "title":
                draft.title = _unescape(text[1])
            elif annotation == "versionInfo":
                draft.version = draft.version or _unescape(text[1])


def _add_term(stanza: _Stanza, draft: Draft, language: str) -> None:
    key = definition = ""
    obsolete = False
    names: list[Text] = []
    synonyms: list[Synonym] = []
    edges: list[Edge] = []
    ids: dict[str, dict[str, None]] = {}
    for tag, value, line in stanza.values:
        if tag in _SYNONYM_TAGS:
            text, word = _quoted(value, line, draft)
            if text:
                scope = _SCOPES.get(word.upper(), _SYNONYM_TAGS[tag])
                synonyms.append(Synonym(text, scope, _language(value)))
        elif tag in _ID_TAGS:
            if target := _plain(value.partition("!")[0]):
                ids.setdefault(tag, {})[target] = None
        elif tag == "id":
            if key:
                raise FormatError(draft.name, "a second id: a [Term] line is missing above.", line)
            key = _plain(value)
        elif tag == "name":
            names.append(Text(_plain(value), _language(value)))
        elif tag == "def":
            definition = definition or _quoted(value, line, draft)[0]
        elif tag == "is_obsolete":
            obsolete = _plain(value).lower() == "true"
        elif len(words := _plain(value).split()) >= 2:
            edges.append(Edge(words[0], words[1]))
        else:
            draft.warn("Malformed lines were read as far as possible", f"line {line}")
    if not key:
        draft.warn("Terms without an id were skipped", f"line {stanza.line}")
        return
    label, other_names = choose_label(names, language)
    term = Term(
        id=key,
        label=label,
        iri=_expand(key, draft),
        definition=definition,
        synonyms=tuple(dict.fromkeys(other_names + synonyms)),
        parents=tuple(ids.get("is_a", ())),
        edges=tuple(dict.fromkeys(edges)),
        obsolete=obsolete,
        replaced_by=tuple(ids.get("replaced_by", ())),
        consider=tuple(ids.get("consider", ())),
        alt_ids=tuple(ids.get("alt_id", ())),
        attributes=tuple((tag, v) for tag in ("namespace", "subset") for v in ids.get(tag, ())),
    )
    draft.terms[key] = _merge(draft.terms[key], term) if key in draft.terms else term


def _add_relation(stanza: _Stanza, draft: Draft, language: str) -> None:
    plain = {tag: _plain(value) for tag, value, _ in reversed(stanza.values)}
    flags = {tag for tag, value in plain.items() if value.lower() == "true"}
    if not (key := plain.get("id")) or flags & {"is_obsolete", "is_metadata_tag"}:
        return
    names = [Text(_plain(v), _language(v)) for tag, v, _ in stanza.values if tag == "name"]
    definitions = (_quoted(v, line, draft)[0] for tag, v, line in stanza.values if tag == "def")
    # An id without a prefix is shorthand for the standard relation that its xref names.
    xrefs = (_STANDARD_RELATION.match(v) for tag, v, _ in stanza.values if tag == "xref")
    standard = [found[0] for found in xrefs if found and ":" not in key]
    draft.relations[key] = Relation(
        id=key,
        label=choose(names, language),
        iri=_expand(standard[0] if standard else key, draft),
        definition=next(definitions, ""),
        inverse=plain.get("inverse_of", ""),
        symmetric="is_symmetric" in flags,
        transitive="is_transitive" in flags,
    )


def _merge(first: Term, second: Term) -> Term:
    """OBO lets several stanzas describe one term."""
    if first.label and second.label not in ("", first.label):
        second = second._replace(synonyms=(Synonym(second.label), *second.synonyms))
    return Term._make(
        tuple(dict.fromkeys(old + new)) if isinstance(old, tuple) else old or new  # type: ignore[operator]
        for old, new in zip(first, second, strict=True)
    )


def _expand(key: str, draft: Draft) -> str:
    prefix, colon, local = key.partition(":")
    if local.startswith("//") or prefix == "urn":
        iri = key
    elif not colon:
        iri = f"{draft.iri.removesuffix('.owl')}#{key}" if draft.iri else ""
    elif prefix in draft.prefixes:
        iri = draft.prefixes[prefix] + local
    else:
        iri = f"{OBO_STEM}{prefix}_{local}"
    return iri if _IRI_SAFE.fullmatch(iri) else quote(iri, safe="%/:#?&=@+,;()")


def _quoted(value: str, line: int, draft: Draft) -> tuple[str, str]:
    """Return the quoted text that opens a value, and the word after it."""
    if found := _QUOTED.match(value):
        return _unescape(found[1]).strip(), found[2]
    draft.warn("Malformed lines were read as far as possible", f"line {line}")
    return _plain(value.partition(" [")[0]).strip('"'), ""


def _plain(value: str) -> str:
    """Return a value without its comment, qualifiers and escapes."""
    if "!" in value and (before := _BEFORE_COMMENT.match(value)):
        value = before[0]
    if "{" in value:
        value = _QUALIFIERS.sub("", value)
    return _unescape(value).strip()


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda m: _ESCAPES.get(m[1], m[1]), text) if "\\" in text else text


def _language(value: str) -> str:
    found = _LANGUAGE.search(value) if "{" in value else None
    return found[1].lower() if found else ""


def _check_ending(text: str, last: _Stanza, draft: Draft) -> None:
    """OBO has no end mark, so only an unfinished last line or stanza shows a cut."""
    ending = text.rpartition("\n")[2].strip()
    tags = [tag for tag, _, _ in last.values]
    unfinished = bool(last.kind) and "id" not in tags
    if ending and not ending.startswith("!"):
        only_an_id = last.kind == "Term" and tags == ["id"]
        unfinished = unfinished or only_an_id or _is_unfinished(ending) or _lost_terms(draft)
        draft.warn("The last line has no line break, so check that the file is complete")
    if unfinished:
        cause = "the file is cut off in the middle of a stanza. Download or copy it again."
        raise FormatError(draft.name, cause, text.rstrip().count("\n") + 1)


def _is_unfinished(line: str) -> bool:
    tag, _, value = line.partition(":")
    value = value.strip()
    if tag == "is_obsolete":
        return _plain(value).lower() not in ("true", "false")
    if tag == "name":
        return not value
    outside_quotes = _ESCAPE.sub("", _QUOTED.sub("", value)).partition(" !")[0]
    return (
        not value
        or '"' in outside_quotes
        or any(outside_quotes.count(a) > outside_quotes.count(b) for a, b in ("[]", "{}"))
    )


def _lost_terms(draft: Draft) -> bool:
    """Tell whether parents are missing from the file's own id spaces."""
    own = {key.partition(":")[0] for key in draft.terms}
    return any(
        parent not in draft.terms
        and any(prefix.startswith(parent.partition(":")[0]) for prefix in own)
        for term in draft.terms.values()
        for parent in term.parents
    )
