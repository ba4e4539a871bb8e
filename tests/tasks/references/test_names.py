import pytest

import farfield as ff
from farfield.tasks.references.items.names import csl_names, name_parts


def brief(text, others=()):
    """ "van der+Vesk/O." for a person, "{Name}" for an organisation."""
    lines, spans = "", []
    for line in (text, *others):
        spans.append(ff.Span(len(lines), len(lines) + len(line), "author"))
        lines += line + "\n"
    parts = name_parts(ff.Document(lines, tuple(spans)), ff.load("references")["names"].tagger)
    return " | ".join(
        f"{{{name['literal']}}}"
        if "literal" in name
        else "".join(
            form.format(name[part])
            for part, form in [
                ("non-dropping-particle", "{}+"),
                ("family", "{}"),
                ("given", "/{}"),
                ("dropping-particle", "+{}"),
                ("suffix", "/{}"),
            ]
            if part in name
        )
        for name in csl_names([part for part in parts if part.end <= len(text)], lines)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marsh, D. A., Vesk, O., & Okoro, J.-P.", "Marsh/D. A. | Vesk/O. | Okoro/J.-P."),
        ("Marsh DA, Duarte Quell J, et al.", "Marsh/DA | Duarte Quell/J"),
        ("Marsh D A and Vesk O", "Marsh/D A | Vesk/O"),
        ("D.A.Marsh, Th. Vesk and N. Duarte Quell", "Marsh/D.A. | Vesk/Th. | Duarte Quell/N."),
        ("Marsh, Dana A., Omar Vesk, and N. Okoro", "Marsh/Dana A. | Vesk/Omar | Okoro/N."),
        ("Dana Marsh, Omar K. Vesk", "Marsh/Dana | Vesk/Omar K."),
        ("Marsh, Dana/Vesk, Omar u.a.", "Marsh/Dana | Vesk/Omar"),
        ("Duarte Quell, José; Vesk, O.", "Duarte Quell/José | Vesk/O."),
        ("Duarte y Quell, José", "Duarte y Quell/José"),
        ("Marsh, D. y Vesk, O.", "Marsh/D. | Vesk/O."),
        ("MARSH Dana et Omar VESK", "MARSH/Dana | VESK/Omar"),
        ("MARSH, Dana. VESK, Omar", "MARSH/Dana | VESK/Omar"),
        ("LI X, WU J, ZHANG YH", "LI/X | WU/J | ZHANG/YH"),
        ("X. LI and J. WU", "LI/X. | WU/J."),
        ("Marsh (D.), Vesk (J.-P.)", "Marsh/D. | Vesk/J.-P."),
        ("Marsh, DA. Vesk, O. Okoro, N", "Marsh/DA. | Vesk/O. | Okoro/N"),
        ("van der Vesk, O., and Ana de la Quell", "van der+Vesk/O. | de la+Quell/Ana"),
        ("Vesk, O. van der, Van Marsh, D.", "Vesk/O.+van der | Van Marsh/D."),
        ("Marsh, D., Jr., & Vesk, O.", "Marsh/D./Jr. | Vesk/O."),
        ("Dana Marsh, Omar Vesk Jr.", "Marsh/Dana | Vesk/Omar/Jr."),
        ("Иванов И. И., Ørsted Å", "Иванов/И. И. | Ørsted/Å"),
        ("Bank, J., & Council, Ruth", "Bank/J. | Council/Ruth"),
        ("Office for Salt and Ferries", "{Office for Salt and Ferries}"),
        ("U.S. Ferry Bureau", "{U.S. Ferry Bureau}"),
        ("Marsh D, Vesk O, SALT Study Group", "Marsh/D | Vesk/O | {SALT Study Group}"),
        ("Laura Finch, Ben Okoro, and Tom Reddy", "Finch/Laura | Okoro/Ben | Reddy/Tom"),
        ("Comune di Salina", "{Comune di Salina}"),
        ("王明, 李华, 张伟, 等", "{王明} | {李华} | {张伟}"),
        ("김민수, 이지은", "{김민수} | {이지은}"),
        ("Homer", "Homer"),
        ("王明，李华", "{王明} | {李华}"),
    ],
)
def test_names_in_every_order(text, expected):
    assert brief(text) == expected


def test_the_list_decides_what_one_name_cannot():
    given = ["Dana", "Omar", "Ruth", "Ingrid", "Tarek", "Laura", "Peter", "Maria", "John", "Anna"]
    family = [
        "Marsh",
        "Miller",
        "Schmidt",
        "Jones",
        "Garcia",
        "Novak",
        "Rossi",
        "Dubois",
        "Smith",
        "Weber",
    ]
    pairs = list(zip(given, family, strict=True))
    assert brief("Thomas Martin", [f"{a} {b}" for a, b in pairs]) == "Martin/Thomas"
    assert brief("Martin Thomas", [f"{b} {a}" for a, b in pairs]) == "Martin/Thomas"
