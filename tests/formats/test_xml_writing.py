import random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from farfield.formats.xml_writing import document_of

PIECES = ["a", "b c", "&", "<", ">", '"', "'", "\n", "\t", "\r", "é", "&amp;", "]]>"]


def tree(chance, mixed):
    def words():
        return "".join(chance.choices(PIECES, k=chance.randrange(4)))

    elements = [Element("root")]
    for number in range(chance.randrange(12)):
        attributes = {f"n{at}": words() for at in range(chance.randrange(3))}
        elements.append(SubElement(chance.choice(elements), f"e{number}", attributes))
    for element in elements[1:]:
        element.text = words() if mixed or not len(element) else None
        element.tail = words() if mixed else None
    return elements[0]


def test_a_tree_is_written_as_elementtree_writes_it():
    for seed in range(200):
        root = tree(random.Random(seed), mixed=seed % 2)
        written = document_of(root, lambda _, running=seed % 2: running)
        if not seed % 2:
            indent(root)
        assert written.partition("\n")[2] == tostring(root, encoding="unicode") + "\n"
