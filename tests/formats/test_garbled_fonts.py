"""Wrong character maps beyond the Latin alphabet."""

import random
import string

import numpy as np
import pytest
from support.papers import PROSE, drawn, remapped

import farfield as ff
from farfield.formats.ocr import models
from farfield.formats.opening import read_document
from farfield.formats.pdf.garbled import GarbledFonts
from farfield.formats.pdf.pdfium import read_pages

TEXTS = {
    "ru": "Петров И. В. Зимние переправы и соляные дороги северных губерний. Москва, Наука, 1998. "
    "Жукова Е. А. Почему были забыты паромы: свидетельства приходских книг. Вестник истории "
    "транспорта, выпуск третий. Шаров Д. Судоходные общества и их доходы. Ярославль, 2004.",
    "el": "Παπαδάκης Γ. Οι χειμερινές διαβάσεις και οι δρόμοι του αλατιού στη βόρεια ενδοχώρα. "
    "Αθήνα, 1998. Γιατί ξεχάστηκαν τα πορθμεία: μαρτυρίες από τα βιβλία των ενοριών. Περιοδικό "
    "της ιστορίας των μεταφορών, τεύχος τρίτο. Ναυτιλιακές εταιρείες και τα κέρδη τους.",
    "zh": "王明华，李建国。北方内陆地区冬季渡口与盐路的历史研究。交通史学报，第三期。张晓梅。"
    "为什么渡船被人遗忘：来自地方档案的证据。北京，科学出版社。陈立。家族航运企业及其收入分配。",
    "ja": "山田太郎、佐藤花子。北部内陸地域における冬の渡し場と塩の道の歴史的研究。交通史学会誌。"
    "鈴木一郎。なぜ渡船は忘れられたのか、地方文書からの証拠。東京、科学出版。家族経営の海運企業。",
    "ko": "김민수, 이영희. 북부내륙지방의 겨울나루터와 소금길에관한 역사적연구. 교통사학회지. "
    "박지훈. 나룻배는 어찌하여 잊혀졌는가: 지방문서에서 찾아낸증거. 대학교출판부. 가족해운기업.",
}
# Right spellings that come nearest to wrong ones.
UNUSUAL = {
    "abbreviations": "ФГБОУ ВПО СПбГУ ГОСТ ВГИК РСФСР МГТУ ВЦСПС КПСС ДВФУ ЮНКТАД ШОС ЯГПУ " * 4,
    "journals": "Журн. вычисл. матем. Вестн. Моск. Сибирск. электрон. Прикл. механ. техн. " * 4,
    "Vietnamese": "Những con đường được người Việt dựng ở phương Bắc đã bị lãng quên từ trước " * 4,
    "Czech": "Příští nejtěžší přívozy přes řeku Úhlavu zůstávají ďábelsky těžké i v září " * 4,
    "Serbian": "Црквени трг, крст и врх: прва српска тврђава брзо је срушена због ћуди реке " * 4,
    "phonetics": "ʃɪŋəl θɪŋk ðæʃ ʒɑːŋʌ ɹɛʃɔ ʊɾɐɲ ɕɨʐɯ ɓɔɗɛ ʔɑʁø ɣɤʎœ " * 4,
    "tensors": "μνρσ αβγδ κλμν ρσλτ μνκλ " * 20,
    "Unicode's formulas": "".join(chr(0xDC4E + at % 26) + "=+"[at % 2] for at in range(90)),
    "Word's formulas": "ߛଵ௝∗ =ఊభೕఙభ ߚଷଶ∗ =ఙమఉయమఙయ ܴ݁ܿܽݎݐݏݑݕݔܲܵܶܣܤܥ ઩ઠ઩ିଵષ " * 6,
}
LONG = "бйруфдцщβγδζηθλμξρφχψάέήίόύώbdfghjklpqty"


def is_garbled(text, named=lambda letter: letter, shapes=False):
    """Of a font that draws the text. Without `shapes`, its glyphs tell nothing, as in OCR's."""
    places = [at for at, letter in enumerate(text) if letter != " "]
    codes = np.array([ord(named(text[at])) for at in places])
    spaces = np.array([text[at - 1] == " " for at in places])

    def measure(glyph):
        letter = text[places[glyph]] if shapes else "a"
        return 0.1 if letter in ".,:" else 0.7 if letter in LONG or letter.isupper() else 0.46, 0

    return GarbledFonts().are_on(codes, np.zeros_like(codes), [(0, "font")], measure, spaces)


def shifted(steps):
    return lambda x: chr(ord(x) + steps) if x.isalpha() and not x.isascii() else x


def misread(written, read):
    return lambda x: x.encode(written).decode(read)


@pytest.mark.parametrize("shapes", [False, True])
@pytest.mark.parametrize("name", [*TEXTS, *UNUSUAL])
def test_a_right_map_is_believed(name, shapes):
    assert not is_garbled((TEXTS | UNUSUAL)[name], shapes=shapes)


@pytest.mark.parametrize(
    ("language", "named"),
    [
        *((language, shifted(1)) for language in TEXTS),
        ("ru", shifted(0x23A - 0x410)),  # the numbers of Times New Roman's glyphs
        ("zh", shifted(0x430 - 0x4E00)),
        ("ru", misread("cp1251", "latin-1")),
        ("ru", misread("cp1251", "koi8-r")),
        ("el", misread("cp1253", "mac_roman")),
    ],
)
def test_wrong_names_spell_no_words(language, named):
    assert is_garbled(TEXTS[language] * 6, named)


def are_on(text, reach, font="Pagella"):
    """Of a font that names its glyphs as the text does. `reach` measures each by its place."""
    codes = np.array([*map(ord, text)])
    return GarbledFonts().are_on(codes, 0 * codes, [(0, font)], reach, codes == 32)


def shape(letter):
    return 0.7 if letter in "bdfhklt" or letter.isupper() else 0.46, 0.2 * (letter in "gjpqy")


@pytest.mark.parametrize("rest", ["", " wrote a book on the mountain crossings"])
def test_small_capitals_may_be_named_as_capitals(rest):
    names = "Donald Knuth Frank Mittelbach Victor Eijkhout Will Robertson"
    reaches = [(0.7 if x.isupper() else 0.46, 0) for x in names] + [*map(shape, rest)]
    assert not are_on(names.upper() + rest, reaches.__getitem__)


def test_an_acronym_may_be_in_small_capitals():
    text = "Document Setup For the rubric on what has appeared in CTAN and TUG"
    assert not are_on(text, lambda at: (0.46, 0) if at > 53 else shape(text[at]))


def test_small_letters_that_are_named_as_other_capitals_are_noticed():
    text = "Why the ferry keepers jumped at a quick bargain over tolls"
    assert are_on(text.upper().translate({ord("J"): "A"}), lambda at: shape(text[at]))


@pytest.mark.parametrize(("font", "is_wrong"), [("XYCIRC10", False), ("Pagella", True)])
def test_the_pieces_of_a_diagram_are_no_letters(font, is_wrong):
    assert are_on("ONMLHIJKWVUTPQRS" * 4, lambda at: (at % 4 / 2, at % 2), font) == is_wrong


def test_a_table_of_an_alphabet_is_believed_if_its_shapes_are_right():
    table = "ΑαΒβΓγΔδΕεΖζΗηΘθΙιΚκΛλΜμΝνΞξΟοΠπΡρΣσΤτΥυΦφΧχΨψΩω " * 3
    assert is_garbled(table) and not is_garbled(table, shapes=True)


def test_the_letters_of_a_replacement_text_are_not_judged_by_its_shape():
    def page(canvas):
        for row, words in enumerate(["common wax", "sure verse", "Apply rules, (and) go-on."] * 3):
            canvas.addLiteral(f"/Span <</ActualText ({words})>> BDC")
            canvas.drawString(40, 600 - 14 * row, words)
            canvas.addLiteral("EMC")

    assert not read_pages(drawn(page), "a.pdf").unread


def test_a_few_wrong_entries_are_noticed_in_a_font_whose_latin_letters_are_right():
    assert is_garbled(PROSE + TEXTS["ru"][:90], misread("cp1251", "latin-1"))


def test_cyrillic_glyphs_with_latin_names_have_the_wrong_shapes():
    small = sorted(set(filter(str.islower, TEXTS["ru"])))
    for seed in range(5):
        names = random.Random(seed).sample(string.ascii_lowercase + "12345", len(small))
        table = dict(zip(small, names, strict=True))
        assert is_garbled(TEXTS["ru"].lower(), lambda x, t=table: t.get(x, x), shapes=True)


@pytest.mark.parametrize("first", "аαא一가")
def test_latin_glyphs_that_are_named_in_another_script_are_refused(monkeypatch, first):
    monkeypatch.setattr(models, "is_installed", lambda: False)
    data = drawn([(40, 200 + 16 * row, PROSE[80 * row :][:80]) for row in range(6)])
    names = {x: chr(ord(first) + at) for at, x in enumerate(string.ascii_lowercase)}
    with pytest.raises(ff.FarfieldError, match="page 1: a font names other letters"):
        read_document(remapped(data, names))
