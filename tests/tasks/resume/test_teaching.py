from support.layouts import printed_pages, rows

import farfield as ff
from farfield.tasks.resume.page import page_of


def resume(jobs):
    """Each job is two lines in the same type, and nothing in their words says which is which."""
    words = rows(("Ann Lee", 50, 150), top=50, size=22)
    words += rows(("Experience", 50, 130), top=90, size=14)
    for at, lines in enumerate(jobs):
        lines = [*lines, f"{2018 - 2 * at} – {2020 - 2 * at}"]
        words += rows(*((line, 50, 50 + 5 * len(line)) for line in lines), top=120 + 60 * at)
    return page_of(printed_pages(words))


def heads(model, page):
    return [(job.get("position"), job.get("name")) for job in model.extract(page)["work"]]


def test_corrected_resumes_help_the_next_in_their_template():
    model = ff.load("resume")
    jobs = [("Brulk", "Vemmer"), ("Oskat", "Plinth"), ("Garrow", "Tesk")]
    jobs += [("Molvo", "Drint"), ("Yarrel", "Skove"), ("Hulm", "Quarl")]
    unseen = resume([("Fennick", "Trosk"), ("Wimble", "Clerm")])
    before = heads(model, unseen)
    # The template has them the other way round from what the model takes them for.
    first, second = ("employer", "title") if before[0][0] == "Fennick" else ("title", "employer")
    right = [("Trosk", "Fennick"), ("Clerm", "Wimble")]
    right = right if first == "employer" else [pair[::-1] for pair in right]

    def corrected(own):
        document = model.run([resume(own)])[0].to_correct("resume")
        marks = [
            ff.Span(at, at + len(word), f"experience/entry/{label}")
            for job in own
            for word, label in zip(job, (first, second), strict=True)
            for at in [document.text.index(word)]
        ]
        return ff.correct(model, document, marks)

    taught = ff.train([corrected(jobs[at : at + 2]) for at in (0, 2, 4)], start=model)
    assert before != right
    assert heads(taught, unseen) == right
