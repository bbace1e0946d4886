"""What batch commands share: messages, progress bars and tables out."""

import csv
import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from tqdm import tqdm

from models_ml.progress import Progress, Stages
from models_ml.storage import replacing
from ontologies.errors import InputError


def tell(message: str) -> None:
    tqdm.write(f"termloom: {message}", file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Stages]:
    """Yield a way to begin stages. One that reports gets a bar, until the next begins."""
    # A log keeps every redraw, so it gets few.
    interval = 0.1 if sys.stderr.isatty() else 10
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with ExitStack() as open_bar:

        def begin(title: str) -> Progress:
            open_bar.close()

            @cache
            def bar() -> tqdm:
                made = tqdm(desc=title, total=1, mininterval=interval, bar_format=layout)
                return open_bar.enter_context(made)

            def show(done: int, total: int) -> None:
                bar().total = total
                bar().update(done - bar().n)
                if done == total:
                    bar().close()

            return show

        yield begin


def check_output(output: Path | None, *, inputs: Iterable[Path]) -> None:
    """Refuse before the work is done, and not after."""
    if output is None:
        return
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: there is no folder {output.parent}.")
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is one of the inputs. Name another file to write.")


def write_table(output: Path | None, rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 with tabs, to standard output if no file is named."""
    data = "".join(map(_line, rows)).encode()
    if output is None:
        _write_standard_output(data)
        return
    try:
        _write_file(output, data)
    except OSError as error:
        raise InputError(f"{output} could not be written: {error.strerror}.") from error


def _line(row: Sequence[object]) -> str:
    # The writer quotes a carriage return only if its own lines end with one.
    text = io.StringIO()
    csv.writer(text, csv.excel_tab).writerow(row)
    return text.getvalue().removesuffix("\r\n") + "\n"


def _write_file(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # A pipe or device must not be replaced.
        path.write_bytes(data)
        return
    with replacing(path.resolve()) as draft:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)


def _write_standard_output(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # A reader such as `head` has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
