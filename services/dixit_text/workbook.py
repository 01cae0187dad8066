"""The cells of a workbook as text, in bounded time and memory whatever the file claims.

A few bytes can ask calamine for terabytes, and it aborts when it does not get them. So it runs in
a process of its own, under the system's limits.
"""

import subprocess
import sys

from msgspec import Struct, msgpack

from dixit_schemas.replies import WordedError

MOST_BYTES = 10_000_000
MOST_ROWS = 50_000
MOST_COLUMNS = 100

SAVE_AS = "Save it as CSV UTF-8 or XLSX."
_TROUBLES = {
    "many_rows": f"The file has over {MOST_ROWS:,} rows. Delete those that are not needed.",
    "large_workbook": (
        "The workbook is too large to read, or has a cell far from the others. "
        "Copy what is needed to a new workbook, or save it as CSV UTF-8."
    ),
    "password": "The workbook has a password. Save a copy without one.",
    "apple_numbers": f"This is a document of Apple's Numbers. {SAVE_AS}",
    "unreadable_file": (
        f"The file is damaged, has a password, or is no XLSX, XLSB, XLS or ODS workbook. {SAVE_AS}"
    ),
}
ZIP_START, OLE_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_WAIT_SECONDS = 30


class SpreadsheetError(WordedError):
    """The message names the row or the cause, and can be shown as it is, as plain text."""


def trouble(detail: str) -> SpreadsheetError:
    return SpreadsheetError(_TROUBLES[detail], detail, count=MOST_ROWS)


class Sheet(Struct, frozen=True):
    """`rows` go up to one column past the limit. `hidden` has row numbers, from 1."""

    title: str
    rows: list[list[str]]
    hidden: frozenset[int] = frozenset()


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_START, OLE_START))


def read_workbook(data: bytes) -> list[Sheet]:
    """The visible sheets of an XLSX, XLSB, XLS or ODS file."""
    # Without -P, a file in the current folder could stand in for a module.
    command = [sys.executable, "-P", "-m", "dixit_text.workbook_process"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_WAIT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise trouble("large_workbook") from error
    if done.returncode < 0:
        raise trouble("large_workbook")
    if done.returncode:
        raise RuntimeError(f"The workbook reader failed: {done.stderr.decode()}")
    answer: list[Sheet] | str = msgpack.decode(done.stdout, type=list[Sheet] | str)
    if isinstance(answer, str):
        raise trouble(answer)
    return answer
