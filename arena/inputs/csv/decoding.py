"""Turns a file into text."""

import os
from pathlib import Path

from arena.errors import InputError

MAX_BYTES = 64_000_000
# A terminal's colours and DOS's end-of-file mark occur in text, but make a short file look binary.
_HARMLESS_CONTROLS = bytes.maketrans(b"\x1a\x1b", b"  ")


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file of at most 64 MB, in Unicode or a code page such as Windows-1252 or GBK."""
    import chardet

    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the file {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    encoding = chardet.detect(
        data.translate(_HARMLESS_CONTROLS),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["cp1258"],  # Vietnamese, for which it takes a few words of Italian
        max_bytes=MAX_BYTES,
        no_match_encoding=None,
    )["encoding"]
    text = data.decode(encoding, errors="replace") if encoding else None
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file; save it as plain text in UTF-8 (in a spreadsheet: CSV UTF-8).")
    return text
