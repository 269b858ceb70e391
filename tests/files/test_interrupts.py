"""Ctrl-C stays what it is, and leaves no part of a file."""

import os

import pytest

from exactprob import load, read_counts, save


def interrupt(*_, **__):
    raise KeyboardInterrupt


def test_an_interrupted_save_leaves_the_old_file_alone(tmp_path, monkeypatch):
    save("old", path := tmp_path / "value.json")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save("new", path)
    assert load(path) == "old" and list(tmp_path.iterdir()) == [path]


def test_an_interrupted_workbook_is_not_called_damaged(tmp_path, monkeypatch):
    openpyxl = pytest.importorskip("openpyxl")
    openpyxl.Workbook().save(path := tmp_path / "book.xlsx")
    from openpyxl.descriptors.base import _convert

    class Interrupted:
        __init__ = interrupt

    monkeypatch.setattr(openpyxl, "load_workbook", lambda *_, **__: _convert(Interrupted, 1))
    with pytest.raises(KeyboardInterrupt):
        read_counts(path)
