"""The rules, one to a file that is named after it. A rule's docstring is its manual.

`registry` lists them, `run` applies them to a file, and `support` holds what they share.
"""
