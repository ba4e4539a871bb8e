import pytest
from support.files import marked, read

import farfield as ff
from farfield.formats.readers import conll
from farfield.formats.writers.conll import render as to_conll

# Model-labelled answers for inputs shaped like public bug reports.
CASES = {
    "spellings of the mark": (
        "-DOCSTART- -X- -X- O\n\nVelmora NNP I-NP B-LOC\nvotes VBZ I-VP O\n\nIt PRP I-NP O\n"
        "rained VBD I-VP O\n\n-DOCSTART- -X- O O\n\nTamsin NNP I-NP B-PER\nwon VBD I-VP O\n",
        [("Velmora votes\nIt rained", [("Velmora", "LOC")]), ("Tamsin won", [("Tamsin", "PER")])],
    ),
    "no blank line around the mark": (
        "-DOCSTART- -DOCSTART- O\nJoris N B-PER\nfietst V O\n\nHij Pron O\nlacht V O\n"
        "-DOCSTART- -DOCSTART- O\nZeldam N B-LOC\nslaapt V O",
        [("Joris fietst\nHij lacht", [("Joris", "PER")]), ("Zeldam slaapt", [("Zeldam", "LOC")])],
    ),
    "words that begin with a hash": (
        "# O\n4 O\nseed O\nOdalys B-PER\n\n#Brinmouth B-LOC\nis O\n# O\n1 O\n",
        [("# 4 seed Odalys\n#Brinmouth is # 1", [("Odalys", "PER"), ("#Brinmouth", "LOC")])],
    ),
}
CLEAN = "-DOCSTART- O\n\nDana B-PER\nMarsh I-PER\nwon O\n\n-DOCSTART- O\n\nIn O\nZeldam B-LOC\n"
MEANT = [("Dana Marsh won", [("Dana Marsh", "PER")]), ("In Zeldam", [("Zeldam", "LOC")])]
CONLLU = (
    "# newdoc id = first\n# text = Dana's won\n1-2\tDana's" + "\t_" * 8 + "\n"
    "1\tDana\tDana\tPROPN\t_\t_\t3\tnsubj\t_\tNER=B-PER|SpaceAfter=No\n"
    "2\t's\tbe\tAUX\t_\t_\t3\taux\t_\t_\n3\twon\twin\tVERB\t_\t_\t0\troot\t_\t_\n\n"
)


def contents(documents):
    return [(document.text, marked(document)) for document in documents]


@pytest.mark.parametrize("name", CASES)
def test_reported_cases(tmp_path, name):
    text, meant = CASES[name]
    assert contents(read(tmp_path, "train.txt", text)) == meant


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" ", "\t"),
        (" ", "   "),
        (" ", " \t"),
        (" ", "\xa0"),
        ("won ", "won\t"),
        ("\n", " \t\r\n"),
        ("\n\n", "\n\n\n\n"),
        ("-DOCSTART- O", "-DOCSTART-"),
        ("-DOCSTART- O", "-docstart- -X- -X- O"),
        ("-DOCSTART- O", "\ufeff-DOCSTART- O"),
        ("-DOCSTART- O", "# newdoc"),
        ("O\n\nDana", "O\n\n# sent_id = 1\n# text = Dana Marsh won\n# checked twice\n# odd\nDana"),
        ("B-", "I-"),
        ("I-PER", "L-PER"),
        ("B-LOC", "S-LOC"),
    ],
)
def test_variants_read_like_the_clean_file(tmp_path, old, new):
    assert contents(read(tmp_path, "train", CLEAN.replace(old, new))) == MEANT


def test_a_question_mark_is_a_tag(tmp_path):
    first, _ = read(tmp_path, "x.conll", CLEAN.replace("won O", "won ?"))
    assert marked(first) == [("Dana Marsh", "PER"), ("won", "?")]


def test_words_may_hold_blanks(tmp_path):
    [tabbed] = read(tmp_path, "a.conll", "New Velmora\tB-LOC\nvotes\tO\n")
    [unbroken] = read(tmp_path, "b.conll", "10\xa0000 B-SUM\nvotes O\n")
    assert marked(tabbed) == [("New Velmora", "LOC")] and len(tabbed.tokens) == 2
    assert marked(unbroken) == [("10\xa0000", "SUM")]


def test_conllu_has_its_words_in_the_second_column(tmp_path):
    [document] = read(tmp_path, "x.conllu", CONLLU)
    assert (document.id, document.text) == ("first", "Dana 's won")
    assert marked(document) == [("Dana", "PER")]


def test_tags_before_other_columns_are_found_and_reported(tmp_path, caplog):
    [document] = read(tmp_path, "x.iob2", "1\tDana\tB-PER\t-\tann\n2\twon\tO\t-\t-\n")
    assert marked(document) == [("Dana", "PER")] and document.tokens.columns == ()
    assert "column 3" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("New York B-LOC", "line 5: found 3 columns where other lines have 2. If a word"),
        ("won", "line 5: found 1 column where"),
        ("won 0", "line 5: '0' is not a tag"),
        ("won B-", "line 5: 'B-' is not a tag"),
    ],
)
def test_a_malformed_line_is_named_and_only_its_document_is_skipped(tmp_path, line, message):
    text = CLEAN.replace("won O", line)
    with pytest.raises(ff.FarfieldError, match=f"train.conll, {message}"):
        read(tmp_path, "train.conll", text)
    assert contents(read(tmp_path, "train.conll", text, skip_bad=True)) == MEANT[1:]


@pytest.mark.parametrize("labels", [True, False])
@pytest.mark.parametrize("tags", [("B-PER", "O"), ("PER", "O")])
def test_the_tag_column_is_never_a_feature(tmp_path, labels, tags):
    text = "Dana NNP {}\nwon VBD {}\n".format(*tags)
    [document] = read(tmp_path, "x.conll", text, labels=labels)
    assert document.tokens.columns == (("NNP", "VBD"),)
    assert bool(document.spans) == labels


def test_unlabelled_files_keep_all_their_columns(tmp_path):
    [words] = read(tmp_path, "x.conll", "Dana\nwon\n\n#\n1\n", labels=False)
    [columns] = read(tmp_path, "y.conll", "Dana NNP\nwon VBD\n", labels=False)
    assert words.text == "Dana won\n# 1"
    assert columns.tokens.columns == (("NNP", "VBD"),)


def test_a_file_without_marks_is_cut_between_sentences_and_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(conll, "UNMARKED_LINES", 5)
    documents = read(tmp_path, "x.conll", "Dana B-PER\nwon O\n\n" * 5)
    assert [document.text.count("Dana won") for document in documents] == [2, 2, 1]
    assert caplog.text.count("unrelated sentences") == 1


def test_prose_is_not_taken_for_columns(tmp_path):
    for text in ("Dear Dana\n", "Marsh\n" * 50, "Dana Marsh won.\n\n" * 50, "1 Dana\n2 Joris\n"):
        assert read(tmp_path, "note.txt", text)[0].text == text


@pytest.mark.parametrize("sentence", ["Dana\nwon\n.\n\n", "Dana NNP\nwon VBD\n. .\n\n"])
def test_columns_without_iob_tags_are_recognised(tmp_path, sentence):
    assert read(tmp_path, "words.txt", sentence * 3)[0].text == "\n".join(["Dana won ."] * 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Dana;B-PER\nwon;O\n", "semicolons"),
        ('"Dana"\t"B-PER"\n"won"\t"O"\n', "quoted"),
        ("word tag\n" + CLEAN, "line 1: 'tag' is not a tag"),
    ],
)
def test_a_spreadsheet_is_not_misread(tmp_path, content, message):
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, "x.tsv", content)


def test_output_repeats_each_line_with_an_iob2_tag(tmp_path):
    text = "# made up\n-DOCSTART- O\n\n-DOCSTART- O\n\nDana I-PER\nMarsh I-PER\nJoris B-PER\n\n\n"
    assert "".join(map(to_conll, read(tmp_path, "x.conll", text))) == (
        "# made up\n-DOCSTART- O O\n\n-DOCSTART- O O\n\n"
        "Dana I-PER B-PER\nMarsh I-PER I-PER\nJoris B-PER B-PER\n\n\n"
    )


@pytest.mark.parametrize("tags", ["B_pet I_pet O", "b-pet i-pet O", "B-pet o o", "B-pet 0 0"])
def test_a_misspelt_tag_is_not_taken_for_a_label(tmp_path, tags):
    with pytest.raises(ff.FarfieldError, match=r"line [12]: .* is not a tag"):
        read(tmp_path, "a.conll", "".join(f"word {tag}\n" for tag in tags.split()))


def test_the_name_chooses_what_is_written(tmp_path):
    ff.write(ff.Document.from_tokens(["Rex"], ["B-pet"]), tmp_path / "a.conll")
    assert "Rex\tB-pet" in (tmp_path / "a.conll").read_text()


def test_a_hyphen_is_a_word_that_nobody_has_labelled(tmp_path):
    rows = "Dana\tU-PER\nmet\tO\nLin\t-\nand\t-\nhis\t-\n"
    (hyphens,), (marks,) = (read(tmp_path, "a.txt", x) for x in (rows, rows.replace("\t-", "\t?")))
    assert hyphens.spans == marks.spans and hyphens.text == "Dana met Lin and his"


@pytest.mark.parametrize("between", [" ", " -X- _ ", "\t"])
def test_a_label_may_have_spaces(tmp_path, between):
    rows = ["Ask|O", "Dana|B-Full Name", "Marsh|I-Full Name", "Oslo|B-Place of birth", "now|B-TIME"]
    (document,) = read(tmp_path, "a.txt", "\n".join(rows).replace("|", between))
    assert marked(document) == [
        ("Dana Marsh", "Full Name"),
        ("Oslo", "Place of birth"),
        ("now", "TIME"),
    ]


def test_a_stray_cell_is_no_part_of_a_label(tmp_path):
    with pytest.raises(ff.FarfieldError, match="line 3: found 3 columns"):
        read(tmp_path, "a.conll", "Ask O\nDana B-PER\nMarsh I-PER x\nnow O\n")


def test_prose_with_a_letter_on_most_lines_is_text(tmp_path):
    text = "Exhibit 10\n" + "\n".join("Confidentiality.Agreement.") + "\n"
    assert read(tmp_path, "a.txt", text)[0].text == text
