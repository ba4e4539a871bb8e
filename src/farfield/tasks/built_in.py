"""The built-in tasks. Importing one registers it and its features, which takes a while.

So loading a model imports only the tasks that the model names, and other parts if it holds any.
"""

TASKS = (
    "entities", "finder", "generic", "lists", "notes", "paper", "records", "references", "resume",
    "seminars",
)  # fmt: skip


def import_task(name: str) -> None:
    """Do nothing for a task that is not built in."""
    match name:
        case "entities":
            import farfield.tasks.entities
        case "finder":
            import farfield.tasks.references.finding.recipe
        case "generic":
            import farfield.tasks.generic
        case "lists":
            import farfield.tasks.lists.recipe
        case "notes":
            import farfield.tasks.references.notes.recipe
        case "records":
            import farfield.tasks.records.recipe
        case "paper":
            import farfield.tasks.paper.recipe
        case "references":
            import farfield.tasks.references.recipe
        case "resume":
            import farfield.tasks.resume.recipe
        case "seminars":
            import farfield.tasks.seminars.recipe  # noqa: F401


def import_tasks() -> None:
    for name in TASKS:
        import_task(name)


def import_components() -> None:
    """Register the models, constraints and stages that any task's model file may hold."""
    from farfield.constraints import rules_file  # noqa: F401
    from farfield.models import kinds  # noqa: F401
    from farfield.models.encoder import summed  # noqa: F401
    from farfield.pipeline import linking  # noqa: F401
    from farfield.tasks import pretrained  # noqa: F401
    from farfield.training import stacking  # noqa: F401
