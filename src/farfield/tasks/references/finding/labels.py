"""The finder's labels. Each line, or segment of a line, has one."""

REFERENCE = "reference"  # its first line
PART = "reference-part"  # the first line of a further work under the same number
REFERENCE_CONTINUED = "reference-continued"
NOTE = "note"
NOTE_CONTINUED = "note-continued"
LIST_HEADING = "list-heading"
HEADING = "heading"
INDEX = "index"  # or table of contents
ASIDE = "aside"  # a running head, or a table that interrupts a list
OTHER_WORK = "other-work"  # named but not cited: "Cite this article as", the rest of a series
BODY = "body"

IN_LIST = (REFERENCE, PART, REFERENCE_CONTINUED)
IN_NOTES = (NOTE, NOTE_CONTINUED)
