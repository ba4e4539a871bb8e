import pytest

from farfield.tasks.references.items.names import Order, parse_names, usual_order


def brief(text, order=None):
    """ "van der+Vesk/O." for a person, "{Name}" for an organisation."""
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
        for name in parse_names(text, order or Order())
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
        ("Marsh DA 3rd, Omar Vesk Jr.", "Marsh/DA/3rd | Vesk/Omar/Jr."),
        ("Иванов И. И., Ørsted Å", "Иванов/И. И. | Ørsted/Å"),
        ("Bank, J., & Council, Ruth", "Bank/J. | Council/Ruth"),
        ("Office for Salt and Ferries", "{Office for Salt and Ferries}"),
        ("Salt and Ferry Organization; WSF", "{Salt and Ferry Organization} | {WSF}"),
        ("U.S. Ferry Bureau", "{U.S. Ferry Bureau}"),
        ("Marsh D, Vesk O, SALT Study Group", "Marsh/D | Vesk/O | {SALT Study Group}"),
        ("Homer", "Homer"),
        ("王明，李华", "{王明} | {李华}"),
    ],
)
def test_names_in_every_order(text, expected):
    assert brief(text) == expected


def test_the_list_decides_what_one_name_cannot():
    inverted, family_first = usual_order(["Marsh, D.", "Vesk, O."]), usual_order(["Marsh D"])
    assert brief("Duarte Quell, Ana Luisa") == "Quell/Duarte | Luisa/Ana"
    assert brief("Duarte Quell, Ana Luisa", inverted) == "Duarte Quell/Ana Luisa"
    assert brief("Okoro Ngozi") == "Ngozi/Okoro"
    assert brief("Okoro Ngozi, Vesk ABCD", family_first) == "Okoro/Ngozi | Vesk/ABCD"
