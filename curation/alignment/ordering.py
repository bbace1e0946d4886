"""Work out which waiting groups are most useful to decide first."""

from django.db import connection, transaction

from curation.alignment import status
from curation.alignment.models import Ranking, Target
from models_ml.alignment.likeness import usefulness

# Comparing groups takes time by the square. The less mentioned ones count only themselves.
MAX_GROUPS = 10_000


def usefulness_renew(target: Target) -> None:
    waiting = target.rankings.filter(group__in=status.open_groups(target).values("pk"))
    rows = waiting.exclude(vector=b"").order_by("-group__mentions", "group")[:MAX_GROUPS]
    found = list(rows.values_list("pk", "vector", "group__mentions", "confidence"))
    values = usefulness([(bytes(vector), said, sure or 0) for _, vector, said, sure in found])
    # Django's bulk_update takes seconds to build its query.
    update = f"UPDATE {Ranking._meta.db_table} SET usefulness = %s WHERE id = %s"
    with transaction.atomic(), connection.cursor() as cursor:
        target.rankings.exclude(usefulness=None).update(usefulness=None)
        cursor.executemany(update, [(v, row[0]) for v, row in zip(values, found, strict=True)])
