"""The tags as the page offers them, each with its part of the annotation guidelines."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt

from indicmwe.core.data import data_path, read_data
from indicmwe.core.tagset import MweTag, mwe_tags
from indicmwe.writers.colours import colour_of


def tag_cards(tags: Sequence[str], language: str) -> list[dict[str, Any]]:
    described = ((name, mwe_tags().get(name, MweTag())) for name in tags)
    return [
        {
            "name": name,
            "hue": colour_of(name).hue,
            "definition": tag.definition,
            "examples": tag.examples.get(language, []),
            "guidelines": tag.guidelines,
        }
        for name, tag in described
    ]


def guideline_sections() -> dict[str, str]:
    """HTML, by its heading. Links become plain text, since the rest of the manual is not served."""
    markdown = MarkdownIt("js-default")
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, lambda *_: "")
    _, *sections = read_data(data_path("docs", "guidelines.md")).split("\n## ")
    parted = (section.partition("\n") for section in sections)
    return {heading: markdown.render(body).replace("<td>", '<td dir="auto">') for heading, _, body in parted}
