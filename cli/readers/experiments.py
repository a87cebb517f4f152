"""Reading word-learning experiments, in whichever form they come. docs/learning.md describes each."""

import os
import re
from pathlib import Path

from ...numeric.files import read_text
from ...numeric.learner import Condition
from ...proofs.errors import InputError
from .long_trials import read_long
from .table import MAX_TITLE_ROWS
from .trial_orders import parse_order
from .xsl import conditions_in, read_json


def read_experiments(path: str | os.PathLike[str]) -> list[Condition]:
    """The conditions in XSLmodels' `.rda` or `.rds`, the same as JSON, a long table, or a trial order."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (".rda", ".rdata", ".rds"):
        from .r_files import read_r  # rdata takes a second to import

        return conditions_in(read_r(path), path)
    if suffix in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path} is a workbook.", 'Save the sheet as "CSV UTF-8".')
    text = read_text(path)
    if suffix == ".json" or re.match(r"\s*(\{|\[(?!,1\]))", text):  # R prints a matrix under [,1]
        return read_json(path, text)
    return read_long(path) if _is_table(text, suffix) else [parse_order(text, path)]


def _is_table(text: str, suffix: str) -> bool:
    """Whether a header names the table's columns, or a spreadsheet holds more than an order's numbers."""
    lines = [
        line for line in text[:100_000].splitlines()[:MAX_TITLE_ROWS] if not line.lstrip().startswith("#")
    ]
    for line in lines:
        cells = {cell.strip(' "').casefold() for cell in re.split(r"[,;\t|]", line)}
        for names in cells, set(line.replace('"', "").casefold().split()):
            if "trial" in names and names & {"word", "words", "item"}:
                return True
    if suffix not in (".csv", ".tsv"):
        return False
    return any(re.search(r"[^\W\d]", line.replace("NA", "")) for line in lines[1:]) or any(
        re.search("trial|word|object", line, re.IGNORECASE) for line in lines[:1]
    )
