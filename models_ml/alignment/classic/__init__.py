"""The alignment methods of Clarkson and others, "User-Centric Ontology Population".

This module only names them, so that a form or `--help` can import it. `fitting` makes them.
"""

HIERARCHIES = {"flat": "Flat", "top-down": "Top-down", "combined": "Combined"}
CLASSIFIERS = {
    "logistic": "logistic regression",
    "svm": "SVM",
    "forest": "random forest",
    "cnn": "CNN",
}
STRING, EMBEDDING = "string", "embedding"

METHODS: dict[str, str] = {
    **{
        f"{hierarchy}-{classifier}": f"{hierarchy_label}, {classifier_label}"
        for hierarchy, hierarchy_label in HIERARCHIES.items()
        for classifier, classifier_label in CLASSIFIERS.items()
    },
    STRING: "String baseline",
    EMBEDDING: "Embedding baseline",
}
