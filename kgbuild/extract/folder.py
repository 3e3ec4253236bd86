"""What a model folder holds. Importing this does not import torch."""

import hashlib
from pathlib import Path

from kgbuild.errors import KgbuildError

PACKAGED = Path(__file__).parent.parent / "data" / "model"

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
TAGGER = "tagger.safetensors"
COREFERENCE = "coreference.safetensors"
NAMES = "names.json.gz"
SALIENCE = "salience.safetensors"
RELATIONS = "relations.safetensors"
PRIORS = "priors.json"
PROSE_FILES = (CONFIG, TOKENIZER, TAGGER, COREFERENCE, NAMES, SALIENCE, RELATIONS, PRIORS)
TABLES = "tables.safetensors"
TABLE_CONFIDENCE = "table-confidence.safetensors"
WORK = "training"  # a folder that `model train` removes when it is done

_CODE_VERSION = 5  # raise it when the same weights give other output


def checked_folder(folder: Path | None) -> Path:
    folder = folder or PACKAGED
    if not folder.is_dir():
        raise KgbuildError(f"there is no model folder at {folder}")
    if (folder / WORK).is_dir():
        raise KgbuildError(f"{folder} holds an unfinished run; repeat its `model train` to resume")
    if missing := [name for name in PROSE_FILES if not (folder / name).is_file()]:
        raise KgbuildError(f"{folder} is not a whole model folder: it lacks {', '.join(missing)}")
    return folder


def table_folder(folder: Path | None) -> Path:
    """A folder without a table model uses the packaged one."""
    names = (TABLES, TABLE_CONFIDENCE)
    present = [name for name in names if folder and (folder / name).is_file()]
    if len(present) == 1:
        raise KgbuildError(f"{folder} is not a whole model folder: it needs {' and '.join(names)}")
    return folder if folder and present else PACKAGED


def model_version(folder: Path | None = None) -> str:
    """Changes whenever the model's output may."""
    folder, digest = checked_folder(folder), hashlib.sha256()
    for name in PROSE_FILES:
        digest.update((folder / name).read_bytes())
    for name in (TABLES, TABLE_CONFIDENCE):
        digest.update((table_folder(folder) / name).read_bytes())
    return f"{_CODE_VERSION}-{digest.hexdigest()[:12]}"
