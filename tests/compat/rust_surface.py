"""Prints a line for each thing that a Rust program may rely on, from rustdoc's pages: rust_surface.py FOLDER

What may not grow, such as an exhaustive struct, is one line, so that an addition to it changes that line.
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Stable programs cannot name these, or rarely notice them.
UNPROMISED = re.compile(r"\b(Freeze|StructuralPartialEq|Unpin|UnsafeUnpin|RefUnwindSafe|UnwindSafe) for|> !|impl !")


def plain(markup: str) -> str:
    """Code on one line, however rustdoc wrapped it."""
    text = html.unescape(re.sub(r"(?s)<summary.*?</summary>|</?[a-z][^>]*>", "", markup.replace("<div", " <div")))
    text = " ".join(re.sub(r"(?m)// [^\n]*$|/\* private fields \*/", "", text).split())
    return re.sub(r",? ?(\)| \}|$)", r"\1", text).replace("( ", "(")


def signature(text: str) -> str:
    """Parameters' names and constants' values are not promised."""
    return re.sub(r"(?<=[( ])[a-z_0-9]+: (?=.*\))", "", text) if "fn " in text else text.split(" = ")[0]


def members(body: str) -> Iterator[str]:
    depth, start = 0, 0
    for at, letter in enumerate(body + ","):
        depth += (letter in "([{<") - (letter in ")]}>")
        if letter == "," and depth == 0:
            yield body[start:at].strip()
            start = at + 1


def declaration(markup: str) -> Iterator[str]:
    text = plain(markup)
    head, _, body = text.partition(" {")
    if "pub trait" in head:
        yield re.sub(r"fn [^;{]*\{ \.\.\. \} ", "", text)
        yield from (signature(provided) for provided in re.findall(r"fn [^;{]*\{ \.\.\. \}", text))
    elif "non_exhaustive" in head or "private fields" in markup:
        yield head
        yield from filter(None, members(body.removesuffix("}")))
    else:
        yield signature(text) if re.match(r"pub (const|fn) ", text) else text


def facts(page: str) -> Iterator[str]:
    page = re.split(r'<h2 id="(?:blanket-implementations|implementors|deref-methods)', page)[0]
    yield from declaration(re.search(r'(?s)<pre class="rust item-decl">(.*?)</pre>', page)[1])
    for kind, code in re.findall(r'(?s)<section id="[^"]*" class="([^"]*)">.*?class="code-header">(.*?)</h[34]>', page):
        text = plain(code)
        if kind == "impl" and " for " in text and not UNPROMISED.search(text):
            yield text
        elif text.startswith("pub "):
            yield signature(text)


def main(folder: Path) -> None:
    for path in folder.rglob("*.*.html"):
        page = path.read_text()
        if "item-decl" in page:
            name = "::".join([*path.relative_to(folder).parts[:-1], path.name.split(".")[1]])
            print("\n".join(f"{name}: {fact}" for fact in facts(page)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
