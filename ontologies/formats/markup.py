"""The text that a reader sees in HTML or Markdown."""

import re
from collections.abc import Mapping

_BLOCK_TAGS = """address article aside blockquote br button caption center dd details dialog div dl
dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol
option p pre section summary table td textarea th title tr ul"""
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "noframes", "noembed"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class _VisibleText:
    """A target for lxml's parser, which closes every tag that it opens."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.hidden_depth = 0
        self.pre_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        hides = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if self.hidden_depth or hides or tag in _UNSEEN:
            self.hidden_depth += 1
        elif tag in _BLOCKS:
            self.pieces.append("\n")
            self.pre_depth += tag == "pre"

    def end(self, tag: str) -> None:
        if self.hidden_depth:
            self.hidden_depth -= 1
        elif tag in _BLOCKS:
            self.pieces.append("\n")
            self.pre_depth -= tag == "pre"

    def data(self, text: str) -> None:
        if not self.hidden_depth:
            self.pieces.append(text if self.pre_depth else text.replace("\n", " "))

    def close(self) -> str:
        lines = "".join(self.pieces).replace("\xad", "").split("\n")
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def html_text(html: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_VisibleText(), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode())
    return str(parser.close())


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    # With HTML off, a placeholder such as <name> stays in the text.
    renderer = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return html_text(f"<body>{renderer.render(markdown)}")
