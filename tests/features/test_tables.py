import numpy as np
import pytest

import farfield as ff
from farfield.cli import run
from farfield.core.batch import batch_of
from farfield.features.tables import phrase_table, word_table


def test_a_word_is_found_in_any_case_and_by_its_last_part():
    table = word_table("t", {"bank": ("a", "x"), "Bank": ("b", "x"), "based": ("c", "y")})
    first, second = table.word_views("t").values()
    words = ("bank", "BANK", "Bank", "Leeds-based", "bnak")
    assert [first(word) for word in words] == ["0", "0", "1", "2", "unlisted"]
    assert second("bank") == second("Bank") != second("based")


def test_the_longest_phrase_within_a_sentence_wins():
    phrases = {("new", "york"): "place", ("new", "york", "times"): "paper", ("st", "zoe"): "x"}
    lines = [["The", "NEW", "York", "Times", "in", "New", "York", "New"], ["York", "St.", "Zoë"]]
    column = phrase_table(phrases).column(batch_of([ff.Document.from_tokens(lines)], None))
    assert [column.values[code] for code in column.codes] == [
        *(None, "paper first", "paper inner", "paper last", None, "place first", "place last"),
        *(None, None, "x first", "x last"),
    ]


def test_classes_from_vectors_let_a_model_tag_unseen_words(tmp_path):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghé"), 8)) for _ in range(80)]
    rows = [
        f"{word} {' '.join(map(str, random.normal(size=5) * 0.05 + np.eye(5)[n % 2]))} \r\n"
        for n, word in enumerate(words)
    ]
    (tmp_path / "v.vec").write_text("\ufeff80 5\r\n" + "".join(rows), "utf-8")
    lines = [f"{word} {'B-x' if n % 2 else 'O'}\n\n" for n, word in enumerate(words[:60])]
    (tmp_path / "train.conll").write_text("".join(lines), "utf-8")
    vectors, data, classes, model = (
        str(tmp_path / name) for name in ("v.vec", "train.conll", "mine.tsv", "m.ff")
    )
    assert run(["classes", vectors, "--size", "4", "--size", "8", "-o", classes]) == 0
    assert run(["train", data, "--lexicon", classes, "-o", model]) == 0
    tagged = ff.load(model).tag_many(words[60:])
    assert [len(document.spans) for document in tagged] == [0, 1] * 10


@pytest.mark.parametrize(
    ("text", "message"),
    [("a 1 2\nb 1\n", "line 2"), ("a 1 2\nb 1 nan\n", "line 2"), ("\n", "no vectors")],
)
def test_a_bad_file_of_vectors_is_refused(tmp_path, capsys, text, message):
    (tmp_path / "v.txt").write_text(text)
    assert run(["classes", str(tmp_path / "v.txt")]) == 1
    assert message in capsys.readouterr().err
