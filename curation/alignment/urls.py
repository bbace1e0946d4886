from django.urls import include, path

from curation.alignment.views import align, bulk, decide, exchange, learning, targets
from curation.history.undo import latest_redo, latest_undo

in_target = [
    path("queue/", align.queue, name="queue"),
    path("groups/<int:group_id>/", align.card, name="card"),
    path("groups/<int:group_id>/decide/", decide.decide, name="decide"),
    path("undo/", decide.step_back, {"service": latest_undo}, name="undo"),
    path("redo/", decide.step_back, {"service": latest_redo}, name="redo"),
    path("term/", align.term, name="term"),
    path("browse/", align.browse, name="browse"),
    path("tree/", align.tree, name="tree"),
    path("search/", align.search, name="search"),
    path("retry/", align.retry, name="retry"),
    path("bulk/", bulk.review, name="bulk"),
    path("bulk/start/", bulk.start, name="bulk_start"),
    path("bulk/finish/", bulk.finish, name="bulk_finish"),
    path("bulk/abandon/", bulk.abandon, name="bulk_abandon"),
    path("retrain/", learning.retrain, name="retrain"),
    path("roll-back/", learning.roll_back, name="roll_back"),
    path("options/", learning.options, name="options"),
    path("remove/", targets.remove, name="remove_target"),
    path("export.sssom.tsv", exchange.download, {"suffix": "sssom.tsv"}, name="sssom"),
    path("export.xlsx", exchange.download, {"suffix": "xlsx"}, name="xlsx"),
    path("export.csv", exchange.download, {"suffix": "csv"}, name="csv"),
    path("mappings/", exchange.upload_mappings, name="upload_mappings"),
    path("mappings/<uuid:upload_id>/", exchange.preview_mappings, name="preview_mappings"),
]

app_name = "alignment"
urlpatterns = [
    path("align/", align.align, name="align"),
    path("learning/", learning.learning, name="learning"),
    path("export/", exchange.export, name="export"),
    path("ontology/", targets.choose_ontology, name="choose_ontology"),
    path("ontology/compare/", targets.compare_again, name="compare_again"),
    path("ontology/importing/<int:job_id>/", targets.importing, name="importing"),
    path("ontology/<int:release_id>/", targets.choose_branch, name="choose_branch"),
    path("targets/<int:target_id>/", include(in_target)),
]
