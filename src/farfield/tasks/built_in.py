"""The built-in tasks. Importing one registers it and its features, which takes a while.

So loading a model imports only the tasks that the model names.
"""

TASKS = ("entities", "finder", "generic", "notes", "references", "resume", "seminars")


def import_task(name: str) -> None:
    """Do nothing for a task that is not built in."""
    match name:
        case "entities":
            import farfield.tasks.entities
        case "finder":
            import farfield.tasks.references.finding.recipe
        case "generic":
            import farfield.tasks.generic
        case "notes":
            import farfield.tasks.references.notes.recipe
        case "references":
            import farfield.tasks.references.recipe
        case "resume":
            import farfield.tasks.resume.recipe
        case "seminars":
            import farfield.tasks.seminars.recipe  # noqa: F401


def import_tasks() -> None:
    for name in TASKS:
        import_task(name)
