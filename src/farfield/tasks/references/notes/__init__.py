"""The works that a document cites in its footnotes or endnotes.

notes ─tagger─▶ parts ─citations─▶ citations ─linking─▶ works ─works─▶ entries of a list
"""
