"""Gather the relation types that the files of `termloom relate` name."""

from models_ml.relations.names import relation_key
from models_ml.relations.values import IS_A, UNRELATED, RelationType
from ontologies.formats.problems import BadRowError, quoted
from ontologies.formats.relation_tables import MAX_TYPES, TypeRow


class Types:
    """All spellings of a name are one type, which is written out as it was first spelt."""

    def __init__(self) -> None:
        self.by_name: dict[str, RelationType] = {}
        self._spellings = {UNRELATED: UNRELATED}  # By key.
        self._lines: dict[str, int] = {}

    def name(self, written: str) -> str:
        """Return the type's name in the problem. A new type is added."""
        key = relation_key(written)
        if key not in self._spellings and len(self.by_name) == MAX_TYPES:
            raise BadRowError(f"{quoted(written)} is past the limit of {MAX_TYPES} relation types.")
        name = self._name_of(written)
        self._spellings.setdefault(key, written)
        if key != UNRELATED:
            self.by_name.setdefault(name, RelationType(name, transitive=key == IS_A))
        return name

    def spelling(self, name: str) -> str:
        return self._spellings.get(relation_key(name), name)

    def describe(self, row: TypeRow) -> None:
        self._check(row)
        name = self.name(row.name)
        inverse = self.name(row.inverse) if row.inverse else self.by_name[name].inverse
        self._lines[name] = row.line
        self.by_name[name] = RelationType(
            name=name,
            definition=row.definition,
            inverse="" if inverse == name else inverse,
            symmetric=row.symmetric or inverse == name,
            transitive=row.transitive or name == IS_A,
        )
        if inverse not in ("", name):
            self.by_name[inverse] = self.by_name[inverse]._replace(inverse=name)

    def _name_of(self, written: str) -> str:
        key = relation_key(written)
        return key if key in (IS_A, UNRELATED) else self._spellings.get(key, written)

    def _mirror_of(self, name: str) -> str:
        known = self.by_name.get(name, RelationType(name))
        return name if known.symmetric else known.inverse

    def _check(self, row: TypeRow) -> None:
        name = self._name_of(row.name)
        inverse = self._name_of(row.inverse) if row.inverse else ""
        is_own_inverse = bool(inverse) and relation_key(inverse) == relation_key(name)
        if UNRELATED in (name, inverse):
            raise BadRowError("“None” and “unrelated” say that no type fits, so neither is a type.")
        if name in self._lines:
            raise BadRowError(f"{quoted(row.name)} is described on line {self._lines[name]}.")
        if row.symmetric and inverse and not is_own_inverse:
            raise BadRowError(f"{quoted(row.name)} is symmetric, so it is its own inverse.")
        mirror = name if row.symmetric or is_own_inverse else inverse
        if name == mirror == IS_A:
            raise BadRowError(f"{quoted(row.name)} is the hierarchy, which cannot be symmetric.")
        for one, other in ((name, mirror), (mirror, name)) if mirror else ():
            if (stated := self._mirror_of(one)) not in ("", other):
                names = quoted(self.spelling(one)), quoted(self.spelling(stated))
                raise BadRowError("The inverse of {} is already {}.".format(*names))
