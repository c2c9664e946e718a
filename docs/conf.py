"""Sphinx's settings. The pages are plain Markdown, so what only Sphinx needs is added here."""

import re

from queens import __version__
from queens._variant.options import OPTIONS

project = "queens"
release = __version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = f"queens {release}"
html_show_copyright = False
default_role = "py:obj"
myst_heading_anchors = 3
add_module_names = False
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 88
python_use_unqualified_type_names = True
autodoc_member_order = "bysource"
autodoc_typehints = "signature"
autodoc_preserve_defaults = False
autodoc_default_options = {"members": True, "undoc-members": True}


def add_sidebar(app, page, source):
    """Each list of links on the front page becomes a part of the sidebar."""
    for caption, links in re.findall(r"^## (.*)\n\n((?:- .*\n)+)", source[0], re.M):
        if page == "index":
            pages = "\n".join(re.findall(r"\((.*)\.md\)", links))
            source[0] += f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{pages}\n```\n"


def add_meaning(app, what, name, obj, options, lines):
    if name == "queens.Variant":  # Its fields follow, each with its meaning.
        del lines[[line.strip() for line in lines].index("The options:") :]
    owner, _, field = name.rpartition(".")
    if owner == "queens.Variant" and field in OPTIONS:
        lines[:] = [OPTIONS[field].meaning, ""]


def keep_colons(app, what, name, obj, options, lines):
    """Napoleon would read a field's first line as "type: meaning", so that line is a comment."""
    if what in ("attribute", "data", "property") and lines:
        lines[:0] = [".. no type", ""]


def setup(app):
    app.connect("autodoc-process-docstring", keep_colons, priority=400)
    app.connect("autodoc-process-docstring", add_meaning)
    app.connect("source-read", add_sidebar)
