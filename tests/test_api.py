"""The reference page is current, and everything on it is described and can be read."""

import inspect
import re
from pathlib import Path

import pytest

import exactprob
from docs import make_api

SAMPLES = make_api.samples()
EXPORTED = {name: getattr(module, name) for module in make_api.MODULES for name in module.__all__}
CLASSES = {item for item in EXPORTED.values() if inspect.isclass(item)}
CLASSES |= set(map(type, SAMPLES.values()))
TEXT = make_api.Page().text()


def test_the_page_is_current():
    assert make_api.PAGE.read_text(encoding="utf-8") == TEXT, "run python docs/make_api.py"


def test_the_page_has_every_public_name():
    assert [name for name in EXPORTED if not re.search(rf"^(- `|### ){name}\b", TEXT, re.M)] == []


def test_the_page_shows_no_inner_path_address_or_example():
    folders = [path.parent.name for path in Path(exactprob.__file__).parent.glob("*/__init__.py")]
    inner = "|".join(set(folders) - {"poly", "prover"})
    paths = rf"(?:exactprob\.(?:{inner})|`(?:{inner})\.\w+|exactprob\.(?:poly|prover))\.\w+"
    assert re.findall(rf"{paths}| at 0x|>>> ", TEXT) == []


def test_links_inside_the_page_lead_to_a_heading():
    headings = re.findall(r"^#+ (.*)", TEXT, re.M)
    anchors = {title.lower().replace(".", "").replace(" ", "-") for title in headings}
    assert set(re.findall(r"\]\(#(.*?)(?:-\d)?\)", TEXT)) <= anchors


def test_everything_public_has_a_docstring():
    functions = [item for item in EXPORTED.values() if inspect.isroutine(item)]
    # Python gives a dataclass or a named tuple its signature as a docstring.
    lacking = [
        item.__name__
        for item in [*functions, *CLASSES]
        if not item.__doc__ or item.__doc__.startswith(f"{item.__name__}(")
    ]
    lacking += [
        f"{cls.__name__}.{names[0]}"
        for cls in CLASSES
        for names in make_api.members(cls).values()
        if not make_api.member_prose(cls, names) and not make_api.is_standard(cls, names[0])
    ]
    assert not lacking, " ".join(sorted(lacking))


def test_every_exported_class_has_a_sample():
    sampled = set(map(type, SAMPLES.values()))
    assert {cls for cls in CLASSES if not issubclass(cls, Exception)} == sampled


@pytest.mark.parametrize("source", SAMPLES)
def test_every_name_that_completes_can_be_read(source):
    value, failures = SAMPLES[source], {}
    for name in (name for name in dir(value) if not name.startswith("_")):
        try:
            getattr(value, name)
        except Exception as error:
            failures[name] = error
    assert failures == {}


@pytest.mark.parametrize("source", SAMPLES)
def test_attributes_lead_only_to_documented_classes(source):
    value = SAMPLES[source]
    names = [name for name in dir(value) if make_api.is_for_users(type(value), name)]
    found = [getattr(value, name, None) for name in names]
    found += [item for part in found if type(part) in (list, tuple) for item in part]
    kinds = {type(item) for item in found if not isinstance(item, str)}
    assert set(filter(make_api.is_ours, kinds)) <= CLASSES
