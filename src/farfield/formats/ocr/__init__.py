"""From an image to words with boxes. All but `models` and `order` need the extra `ocr`.

detection.py finds the lines, recognition.py reads each, and pages.py makes a page of them.
"""
