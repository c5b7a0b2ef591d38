"""`arena list`. The reference page is its output too."""

from typing import Annotated

import typer

from arena.cli import output
from arena.cli.descriptions import KINDS, Description, describe
from arena.cli.options import Json
from arena.errors import unknown
from arena.specs import registry


def list_all(
    what: Annotated[str | None, typer.Argument(help="games, strategies, libraries or groups. Default: all.")] = None,
    json: Json = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole reference as Markdown.")] = False,
) -> None:
    """List the games, the strategies and their groups."""
    if what not in (None, *KINDS, "groups"):
        raise unknown("list", what or "", [*KINDS, "groups"])
    sections = {title: _describe_all(kind) for title, kind in KINDS.items() if what in (None, title)}
    groups = dict(sorted(registry.groups().items())) if what in (None, "groups") else {}
    if json:
        output.as_json(**sections, groups=groups)
    elif markdown:
        print(_format_reference(sections, groups))
    else:
        _show_lists(sections, groups)


def _describe_all(kind: registry.Kind) -> list[Description]:
    registered = registry.registered(kind)
    return [describe(registered[name]) for name in sorted(registered)]


def _show_lists(sections: dict[str, list[Description]], groups: dict[str, list[str]]) -> None:
    for title, entries in sections.items():
        output.heading(title.capitalize())
        output.grid(["", ""], [[entry["name"], _first_sentence(entry["summary"])] for entry in entries])
    if groups:
        output.heading("Groups")
        output.grid(["", ""], [[name, ", ".join(members)] for name, members in groups.items()])
    output.say(["", "`arena explain NAME` tells more."])


def _first_sentence(text: str) -> str:
    return text.partition(". ")[0].rstrip(".")


def _format_reference(sections: dict[str, list[Description]], groups: dict[str, list[str]]) -> str:
    paragraphs = ["# Games and strategies", "`arena list --markdown` writes this page from the docstrings."]
    for title, entries in sections.items():
        paragraphs.append(f"## {title.capitalize()}")
        paragraphs.append(" · ".join(_format_link(entry["name"]) for entry in entries))
        for entry in entries:
            paragraphs += _format_entry(entry)
    if groups:
        paragraphs.append("## Groups")
        paragraphs.append("\n".join(f"- `{name}`: {', '.join(members)}" for name, members in groups.items()))
    return "\n\n".join(paragraphs)


def _format_link(name: str) -> str:
    anchor = name.replace(":", "").lower()
    return f"[{name}](#{anchor})"


def _format_entry(entry: Description) -> list[str]:
    paragraphs = [f"### {entry['name']}", entry["description"]]
    if entry["parameters"]:
        rows = ["| Parameter | Is | Default |", "|---|---|---|"]
        for parameter in entry["parameters"]:
            default = f"`{parameter['default']}`" if parameter["default"] else "required"
            rows.append(f"| `{parameter['name']}` | {parameter['type']} | {default} |")
        paragraphs.append("\n".join(rows))
    if entry["examples"]:
        paragraphs.append("Examples: " + ", ".join(f"`{example}`" for example in entry["examples"]))
    return paragraphs
