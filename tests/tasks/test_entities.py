import farfield as ff


def test_short_forms_agree_with_full_names():
    text = (
        "Quillfeather Inc. hired Dana Marsh on Monday. Marsh had left a rival in spring. "
        "Quillfeather declined to comment."
    )
    assert [(span.text, span.label) for span in ff.load("entities").tag(text).spans] == [
        ("Quillfeather Inc.", "ORG"),
        ("Dana Marsh", "PER"),
        ("Marsh", "PER"),
        ("Quillfeather", "ORG"),
    ]
