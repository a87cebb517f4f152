"""R's saved data, as the lists and dicts that JSON would give."""

import bz2
import gzip
import io
import lzma
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from rdata.conversion import convert_attrs, convert_char, convert_list, convert_symbol
from rdata.parser import RObjectType, parse_data

from ...numeric.files import check_file
from ...proofs.errors import InputError

MAX_BYTES = 100_000_000  # once unpacked

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_VECTORS = {RObjectType.VEC, RObjectType.STR, RObjectType.INT, RObjectType.REAL, RObjectType.LGL}


def read_r(path: Path) -> Any:
    """What save() or saveRDS() wrote. A matrix or a data frame is a list of rows; a function is None."""
    check_file(path)
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            # Unpacked here because rdata would unpack any amount.
            data = _UNPACKERS.get(file.peek(2)[:2], io.BufferedReader)(file).read(MAX_BYTES + 1)
            if len(data) > MAX_BYTES or data[:2] in _UNPACKERS:
                raise ValueError(f"it is over the limit of {MAX_BYTES:,} bytes, or packed twice")
            return _plain(parse_data(data).object)
        except Exception as error:  # rdata has no error class of its own
            raise InputError(
                f"Cannot read {path} as R data: {str(error)[:200] or type(error).__name__}.",
                "In R, save a list of conditions with save() or saveRDS().",
            ) from None


def _plain(node: Any) -> Any:
    """rdata's own conversion flattens a matrix of strings, and fails on XSLmodels' data frames."""
    match node.info.type:
        case RObjectType.REF:
            return _plain(node.referenced_object)
        case RObjectType.SYM:
            return convert_symbol(node, _plain)
        case RObjectType.CHAR:
            return convert_char(node, default_encoding="utf-8")
        case RObjectType.LIST:
            return convert_list(node, _plain)
        case kind if kind in _VECTORS:
            values = (
                node.value.tolist() if isinstance(node.value, np.ndarray) else list(map(_plain, node.value))
            )
            return _shaped(values, convert_attrs(node, _plain))
    return None


def _shaped(values: list[Any], attributes: Any) -> Any:
    classes, shape = attributes.get("class", []), attributes.get("dim", [])
    if "factor" in classes:
        values = [code and attributes["levels"][code - 1] for code in values]
    if "data.frame" in classes:
        return [list(row) for row in zip(*values, strict=True)]
    if len(shape) == 2:
        return [values[row :: shape[0]] for row in range(shape[0])]
    names = attributes.get("names") or []
    return dict(zip(names, values, strict=True)) if values and len({*names} - {""}) == len(values) else values
