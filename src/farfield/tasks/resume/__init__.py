"""Résumés: sections over lines, entries in a section, fields in an entry; then JSON Resume."""
