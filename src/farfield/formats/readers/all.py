"""Importing this registers the readers. Of two with the same evidence, the first is asked first."""

from farfield.formats.readers import (  # noqa: F401
    brat,
    conll,
    csv,
    docbin,
    documents,
    inline,
    jsonl,
    labelled_references,
    laid_out,
    pubtator,
    text,
    xml,
)
