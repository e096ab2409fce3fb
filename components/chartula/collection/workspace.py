"""The hidden folder beside the output, where a run keeps its unfinished work."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from chartula.errors import InputError


class Journal:
    """Results by a hash of pipeline and text, so that none can be stale whatever has changed."""

    def __init__(self, path: Path) -> None:
        """While it is open, it also locks out other runs."""
        self._db = sqlite3.connect(path, timeout=0)
        self._db.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT);"""
        )

    @staticmethod
    def key(stamp: str, text: str) -> bytes:
        return hashlib.sha256((stamp + text).encode()).digest()

    def get(self, key: bytes) -> str | None:
        row = self._db.execute("SELECT result FROM results WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def add(self, results: Iterable[tuple[bytes, str]]) -> None:
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", results)

    def is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM results LIMIT 1").fetchone() is None

    def close(self) -> None:
        self._db.close()


@contextmanager
def workspace(folder: Path) -> Iterator[tuple[Path, Journal]]:
    """An empty folder to write in, and the journal. Only a journal outlives a run that fails."""
    folder.mkdir(parents=True, exist_ok=True)
    drafts = folder / "drafts"
    try:
        with closing(Journal(folder / "journal")) as journal:
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir()
            finished = False
            try:
                yield drafts, journal
                finished = True
            finally:
                spent = finished or journal.is_empty()
                shutil.rmtree(drafts, ignore_errors=True)
                journal.close()
                if spent:
                    shutil.rmtree(folder, ignore_errors=True)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise InputError("another run is writing the same output") from error
        raise InputError(f"{folder}: {error}; free some space, or delete this folder") from error
