"""Reading users' files, writing files whole or not at all, and telling when sources have changed."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from filecmp import cmp
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from filelock import FileLock

from .checks import InputError

PACKAGE = Path(__file__).resolve().parent


def read_text(path: Path, limit: int = 1_000_000) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > limit:
        raise InputError(f"{path} is longer than the limit of {limit:,} characters")
    return text


def _sweep(folder: Path) -> None:
    """Remove the scratch folders that killed commands have left here. A living command holds its folder's lock."""
    for marker in folder.glob(".partial-*/locked"):
        with suppress(OSError):  # which includes filelock's Timeout
            with FileLock(marker.with_name("lock"), timeout=0):
                marker.unlink()
            shutil.rmtree(marker.parent)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A private temporary folder inside `folder`, from which a rename is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=".partial-", dir=folder, ignore_cleanup_errors=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to the folder {folder}: {cause}") from None
    with scratch, FileLock(Path(scratch.name, "lock")):
        Path(scratch.name, "locked").touch()
        _sweep(folder)
        inside = Path(scratch.name, "files")
        inside.mkdir()
        yield inside


def check_replaceable(path: Path) -> None:
    """A rename would replace anything, so ask what writing to the file would."""
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    has_write_permission = path.stat().st_mode & 0o222  # os.access lets root write to anything
    if not (os.access(path, os.W_OK) and has_write_permission):
        raise InputError(f"cannot write {path}: it is write-protected")


def take_place(new: Path, path: Path) -> None:
    """Move a finished file to `path` at a stroke. It keeps the permissions and owner of the file that it replaces."""
    check_replaceable(path)
    if path.exists():
        shutil.copymode(path, new)
        with suppress(OSError, AttributeError):  # only some users may, and Windows has no chown
            os.chown(new, -1, path.stat().st_gid)
            os.chown(new, path.stat().st_uid, -1)
    new.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block succeeds."""
    path = path.expanduser()
    check_replaceable(path)
    with scratch_in(path.resolve().parent) as scratch:
        yield scratch / path.name
        take_place(scratch / path.name, path.resolve())


def replace_together(new: Collection[Path], folder: Path) -> None:
    """Move these files into a folder. If one cannot be moved, all that they replaced comes back."""
    targets = [folder / path.name for path in new]
    for target in targets:
        check_replaceable(target)
    with scratch_in(folder) as backup:
        for target in filter(Path.exists, targets):
            shutil.copy2(target, backup, follow_symlinks=False)
        try:
            for path, target in zip(new, targets, strict=True):
                take_place(path, target)
        except BaseException:
            moved = [path.name for path in new if not path.exists()]
            for name in moved:
                if os.path.lexists(backup / name):
                    (backup / name).replace(folder / name)
                else:
                    (folder / name).unlink()
            raise


def _has_copies(folder: Path, paths: Iterable[Path]) -> bool:
    return all((folder / path.name).is_file() and cmp(path, folder / path.name, shallow=False) for path in paths)


def keep_copy(paths: Collection[Path], parent: Path, name: str) -> Path:
    """Copy these files into a folder of `parent` that is named after their contents. Returns that folder."""
    kept = parent / f"{name}-{digest(paths)[:8]}"
    while kept.exists() and not _has_copies(kept, paths):
        kept = kept.with_name(f"{kept.name}+")  # that copy has been edited since
    if not kept.exists():
        with scratch_in(parent) as scratch:
            for path in paths:
                shutil.copy2(path, scratch)
            scratch.rename(kept)
    return kept


def digest(paths: Iterable[Path], *extra: str) -> str:
    """A short hash of these files' contents and these texts."""
    parts = [path.read_bytes() for path in sorted(paths)] + [part.encode() for part in extra]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
