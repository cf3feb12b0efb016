"""Cut a page's Markdown into the messages that are translated, and put translations back.

Whatever is no message, such as a formula, a label or a block of code, is left as it stands.
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from mlcore.datasets import CHINESE_NAMES
from mlcore.notebook.page import DISPLAY

BLOCKS = (
    MarkdownIt("commonmark")
    .enable("table")
    .disable(["code", "inline"])
    .use(deflist_plugin)
    .use(front_matter_plugin)
)
KINDS = {"heading_open": "heading", "th_open": "table", "td_open": "table", "dt_open": "term"}

FENCED = re.compile(r"^ *(```+).*?^ *\1$", re.M | re.S)
COMMENT = re.compile(r"^<!--.*?-->", re.M | re.S)
MARK = re.compile(
    r"^(?:<!-- )?(?:(name|slide|question|sheet|answer|notes):|-) (.+?)(?: -->)?$", re.M
)
DIRECTIVE = re.compile(r"^ *:::+(?:\{([\w-]+)\} *(.*))?(?:\n *:[\w-]+:.*)*$", re.M)
TITLED = {"admonition", "exercise", "exercise-start", "grid-item-card"}
REASON = re.compile(r"&& *(.*?) *(?=\\\\|\\end\{aligned\}|$)", re.M)
TEXT = re.compile(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}")
NOT_WORDS = re.compile(r"(?:\{[\w:-]+\})?`[^`]*`|(?<!\\)\$.+?\$|\]\([^)]*\)|<[^>]*>|&\w+;")


class Message(NamedTuple):
    text: str
    kind: str  # told to the translator

    @property
    def context(self) -> str | None:
        """Words in TeX are kept apart from the same words in prose."""
        return self.kind if self.kind in ("reason", "formula") else None


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces for the pattern, so that everything else keeps its place."""
    return pattern.sub(lambda found: re.sub(".", " ", found[0]), text)


def _in_comments(text: str) -> Iterator[Span]:
    for comment in COMMENT.finditer(text):
        for line in MARK.finditer(text, *comment.span()):
            yield Span(*line.span(2), line[1] or "line")


def _in_formulas(text: str) -> Iterator[Span]:
    """The reasons of a derivation, and the words within a formula that are no subscript."""
    without_reasons = _blanked(REASON, text)
    for formula in DISPLAY.finditer(text):
        for reason in REASON.finditer(text, *formula.span(1)):
            if TEXT.search(reason[1]):
                yield Span(*reason.span(1), "reason")
        for words in TEXT.finditer(without_reasons, *formula.span(1)):
            script = text.endswith(("_", "^", "_{", "^{"), 0, words.start())
            if not script or r"\underbrace" in formula[1]:  # whose label is written as one
                yield Span(*words.span(1), "formula")


def _in_directives(text: str) -> Iterator[Span]:
    return (
        Span(*found.span(2), "title") for found in DIRECTIVE.finditer(text) if found[1] in TITLED
    )


def _in_prose(text: str) -> Iterator[Span]:
    """Markdown's parser knows a block's first line and its words, but not their columns."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens, end = BLOCKS.parse(text), 0
    for opening, token in pairwise(tokens):
        if token.type == "inline" and token.map and token.content:
            words = r"[\s>]+".join(map(re.escape, token.content.split())).replace(r"\|", r"\\?\|")
            found = next(re.compile(words).finditer(text, max(end, starts[token.map[0]])))
            end = found.end()
            yield Span(*found.span(), KINDS.get(opening.type, "paragraph"))


def _spans(markdown: str) -> list[Span]:
    found: list[Span] = []
    rest = _blanked(FENCED, markdown)
    for pattern, within in (
        (COMMENT, _in_comments),
        (DISPLAY, _in_formulas),
        (DIRECTIVE, _in_directives),
    ):
        found += within(rest)
        rest = _blanked(pattern, rest)
    return sorted([*found, *_in_prose(rest)])


def _as_sentence(reason: str) -> str:
    r"""``\text{the }p_k\text{ sum to 1}`` as ``the $p_k$ sum to 1``."""
    pieces = enumerate(TEXT.split(reason))
    return "".join(each if n % 2 or not each.strip() else f"${each}$" for n, each in pieces)


def _as_tex(sentence: str) -> str:
    pieces = enumerate(sentence.split("$"))
    return "".join(each if n % 2 or not each else rf"\text{{{each}}}" for n, each in pieces)


def _located(markdown: str) -> Iterator[tuple[Span, Message]]:
    for span in _spans(markdown):
        text = re.sub(r" *\n *", " ", markdown[span.start : span.end])
        text = _as_sentence(text) if span.kind == "reason" else text
        if re.search("[A-Za-z]{2}", NOT_WORDS.sub("", text)) or text.strip("`") in CHINESE_NAMES:
            yield span, Message(text, span.kind)


def messages(markdown: str) -> list[Message]:
    return [message for _, message in _located(markdown)]


def rewrite(markdown: str, translate: Callable[[Message], str]) -> str:
    """The Markdown with `translate(message)` in the place of each message."""
    for span, message in reversed(list(_located(markdown))):
        text = translate(message).replace("\n", " ")
        text = _as_tex(text) if message.kind == "reason" else text
        markdown = markdown[: span.start] + text + markdown[span.end :]
    return markdown
