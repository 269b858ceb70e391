"""The bytes of a network file as a tree: by a grammar, or as XML."""

from __future__ import annotations

from functools import cache
from typing import Any

from exactprob.errors import ParseError
from exactprob.files.tables.cells import composed


@cache
def _parser(grammar: str) -> Any:
    from lark import Lark

    return Lark(grammar, parser="lalr")


def text_tree(content: bytes, grammar: str, name: str) -> Any:
    """The lark tree of UTF-8 text in the format that has this grammar and this name."""
    from lark import UnexpectedInput

    try:
        text = composed(content.decode("utf-8-sig"))
        return _parser(grammar).parse(text)
    except UnicodeDecodeError as error:
        raise ParseError(f"byte {error.start} is not UTF-8 text: save the file as UTF-8") from None
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        found = "the end of the file" if ended else repr(text[error.pos_in_stream :][:30])
        raise ParseError(
            f"line {error.line}: {name} does not allow {found} here. Check the semicolons and "
            "brackets before it, and put a name with punctuation in double quotes"
        ) from None


def xml_tree(content: bytes) -> Any:
    """The root, with tags and attributes in capitals. Entities are refused; nothing is fetched."""
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(content.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise ParseError(f"this is not plain, well-formed XML ({error}): correct it") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
        element.attrib = {key.upper(): composed(value) for key, value in element.attrib.items()}
    return root


def texts(element: Any, tag: str) -> list[str]:
    """The text of each child with a tag."""
    return [composed("".join(child.itertext()).strip()) for child in element.findall(tag)]
