"""How each of the queues shows a suggestion, and what accepting one does."""

ASSIGN, CONCEPT, REASSIGN = "assign", "concept", "reassign"
MERGE, SPLIT, PARENT = "merge", "split", "parent"
