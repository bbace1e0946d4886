"""Walk the hierarchy of a stored release."""

from collections import deque
from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Lower

from ontologies.batches import batches
from ontologies.models import Release, StoredTerm


class Lineage:
    """Some terms with all their ancestors, fetched in one query for each level."""

    def __init__(self, release: Release, keys: Iterable[str]) -> None:
        self.terms: dict[str, StoredTerm] = {}
        wanted = set(keys)
        while wanted:
            found = [t for batch in batches(wanted) for t in release.terms.filter(key__in=batch)]
            self.terms.update((term.key, term) for term in found)
            wanted = {parent for term in found for parent in term.parents} - self.terms.keys()

    def ancestors(self, key: str) -> dict[str, str]:
        """Map each ancestor, nearest first, to its child on a shortest way down to the term."""
        reached_from: dict[str, str] = {}
        waiting = deque([key])
        while waiting:
            child = waiting.popleft()
            for parent in self.terms[child].parents:
                if parent != key and parent not in reached_from:
                    reached_from[parent] = child
                    waiting.append(parent)
        return reached_from

    def offers(self, key: str, branch: str) -> bool:
        """Say whether a term is live and lies in the branch, so that it can be chosen."""
        if key not in self.terms or self.terms[key].obsolete:
            return False
        return branch in ("", key) or branch in self.ancestors(key)

    def path(self, key: str, branch: str = "") -> list[StoredTerm]:
        """Return a shortest path to the term from the branch's root, else from a top term."""
        ancestors = self.ancestors(key)
        if branch == key or branch in ancestors:
            step = branch
        else:
            step = next((above for above in ancestors if self.terms[above].is_root), key)
        path = [self.terms[step]]
        while step != key:
            step = ancestors[step]
            path.append(self.terms[step])
        return path


def children(release: Release, key: str) -> QuerySet[StoredTerm]:
    """Return a term's children by label, or the top terms for an empty key."""
    if key:
        found = release.terms.filter(key__in=release.links.filter(parent=key).values("child"))
    else:
        found = release.terms.filter(is_root=True)
    return found.order_by(Lower("label"), "key")
