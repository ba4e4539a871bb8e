"""Label Studio's exports: the full JSON, with "data" and "annotations", and JSON-MIN."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from farfield.core import limits
from farfield.errors import FarfieldError

# What JSON-MIN adds to a task's own data.
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
# A choice or a comment on a region repeats its offsets, without labels.
_ABOUT_REGIONS = {"choices", "rating", "number", "datetime", "taxonomy"}


def objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def is_unannotated(record: dict[str, Any]) -> bool:
    """Whether the record is a task that was skipped or never annotated."""
    if _is_short(record):
        return record["annotation_id"] is None
    has_list = "annotations" in record or "completions" in record
    return "data" in record and has_list and "spans" not in record and not _annotations(record)


def data_of(record: dict[str, Any]) -> dict[str, Any]:
    """Return what the task was given, under the project's own names. Other records have none."""
    if isinstance(record.get("data"), dict):
        return dict(record["data"])
    if _is_short(record):
        return {key: value for key, value in record.items() if key not in _BOOKKEEPING}
    return {}


def regions(record: dict[str, Any], warn: Callable[[str], None]) -> list[Any] | None:
    """Return the labelled regions, each with its "labels", or None if this is no such export."""
    if (annotations := _annotations(record)) and "result" in annotations[0]:
        annotations = [each for each in annotations if each.get("ground_truth")] or annotations
        if len(annotations) > 1:
            warn("it has several annotations, and none is the ground truth, so the last is used")
        values = objects([each.get("value") for each in objects(annotations[-1].get("result"))])
        labelled = [value for value in values if _is_labelled(value)]
        return [*labelled, *_by_taxonomy(values, labelled)]
    # JSON-MIN has a key for each of the project's controls.
    controls = [value for key, value in record.items() if key != "spans" and objects(value)]
    with_labels = [each for each in controls if any("labels" in value for value in objects(each))]
    if not with_labels and not (_is_short(record) and record["annotation_id"] is not None):
        return None
    labelled = [value for control in with_labels for value in control]
    values = [value for control in controls for value in objects(control)]
    return [*labelled, *_by_taxonomy(values, objects(labelled))]


def refuse_paragraphs(record: dict[str, Any]) -> None:
    results = (x.get("value") for each in _annotations(record) for x in objects(each.get("result")))
    short = chain.from_iterable(map(objects, record.values())) if _is_short(record) else ()
    if any("paragraphlabels" in value for value in objects([*results, *short])):
        raise FarfieldError(
            "Label Studio's Paragraphs count their offsets within each turn, and are not read. "
            "Label the turns as one text, with the tags Text and Labels."
        )


def _is_short(record: dict[str, Any]) -> bool:
    return "annotation_id" in record and "annotator" in record


def _annotations(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Before version 1.0 they were "completions", and one could be "skipped"."""
    found = objects(record.get("annotations") or record.get("completions"))
    return [each for each in found if not (each.get("was_cancelled") or each.get("skipped"))]


def _is_labelled(value: dict[str, Any]) -> bool:
    remark = not _ABOUT_REGIONS.isdisjoint(value) or isinstance(value.get("text"), list)
    return "labels" in value or ("start" in value and not remark)


def _by_taxonomy(values: list[dict[str, Any]], labelled: list[dict[str, Any]]) -> list[Any]:
    """The regions that have only a taxonomy. Person > Woman gives Person and Person/Woman."""
    taken = {repr((value.get("start"), value.get("end"))) for value in labelled}
    found = []
    for value in values:
        paths = value.get("taxonomy")
        place = repr((value.get("start"), value.get("end")))
        if "start" in value and isinstance(paths, list) and paths and place not in taken:
            labels = (
                "/".join(str(name).replace("/", "-") for name in path[:depth])
                for path in paths
                if isinstance(path, list)
                for depth in range(1, min(len(path), limits.LABEL_DEPTH) + 1)
            )
            found.append({**value, "labels": list(dict.fromkeys(labels))})
    return found
