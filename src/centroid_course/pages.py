"""HTML pages from templates. Everything put into one is escaped unless a filter here has made it safe."""

import functools
import keyword
import re
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

MARKDOWN = MarkdownIt("js-default").disable(["image", "link", "autolink"])  # This preset escapes raw HTML.
# Enough colour for short answers. A full lexer would take a tenth of the whole time of grading.
TOKEN = re.compile(
    r"""(?P<comment>#.*)|(?P<string>"{3}(?s:.*?)(?:"{3}|\Z)|"[^"\n]*"|'[^'\n]*')"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b|(?P<special>[<>&])"
)


@functools.lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))


def python(text: str) -> Markup:
    return Markup(TOKEN.sub(lambda token: f'<span class="{token.lastgroup}">{escape(token[0])}</span>', text))


def number(value: float) -> str:
    return f"{round(value, 2):g}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("centroid_course"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(markdown=markdown, python=python, number=number)


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(**values).encode(errors="replace")
