"""Sphinx's settings, and the directives that build the tables of presets from the code."""

from importlib.metadata import version as installed_version

from sphinx.util.docutils import SphinxDirective

from queens import Rank, Variant
from queens._variant.options import OPTIONS, plain_settings
from queens._variant.presets import PRESETS

project = "queens"
release = installed_version("queens-cards")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = f"queens {release}"
html_show_copyright = False
default_role = "py:obj"
myst_heading_anchors = 2
add_module_names = False
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 88
python_use_unqualified_type_names = True
autodoc_member_order = "bysource"
autodoc_typehints = "signature"
autodoc_preserve_defaults = False
autodoc_default_options = {"members": True, "undoc-members": True}


def cell(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else str(value).replace("_", " ")


class PresetTable(SphinxDirective):
    required_arguments = 1

    def run(self):
        presets = [Variant.preset(name) for name in PRESETS]
        if self.arguments == ["options"]:
            rows = [["option", "may be", *PRESETS]]
            for name in (name for name in OPTIONS if name not in ("values", "rules")):
                link = f"{{attr}}`~queens.Variant.{name}`"
                rows.append(
                    [
                        link,
                        OPTIONS[name].kind.allowed,
                        *(cell(plain_settings(p)[name]) for p in presets),
                    ]
                )
        else:
            rows = [["card", *PRESETS]]
            for card in sorted({card for preset in presets for card in preset.values.cards}):
                rows.append([str(card), *(str(p.value(card)) for p in presets)])
            for rank in reversed(Rank):
                rows.append([rank.name.lower(), *(str(p.values.ranks[rank]) for p in presets)])
        rows.insert(1, ["---"] * len(rows[0]))
        return self.parse_text_to_nodes("\n".join(f"| {' | '.join(row)} |" for row in rows))


def add_meaning(app, what, name, obj, options, lines):
    if name == "queens.Variant":  # Its fields follow, each with its meaning.
        del lines[[line.strip() for line in lines].index("The options:") :]
    owner, _, field = name.rpartition(".")
    if owner == "queens.Variant" and field in OPTIONS:
        lines[:] = [OPTIONS[field].meaning, ""]


def setup(app):
    app.connect("autodoc-process-docstring", add_meaning)
    app.add_directive("preset-table", PresetTable)
