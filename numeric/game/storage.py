"""A model as a folder. `docs/game.md` gives the format."""

import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ...proofs.errors import InputError
from ..files import read_text, replacing
from .features import Encoder
from .model import Model, check_model
from .networks import Listener, Speaker
from .rounds import Rounds
from .words import Vocabulary

FORMAT, VERSION = "lexproof-game", 1
MANIFEST, TEXT, ARRAYS = "model.json", "text.json", "arrays.npz"
MAX_MANIFEST_BYTES = 100_000
# What a file manager leaves in a folder that it has shown.
_LITTER = (".DS_Store", "Thumbs.db")


def save(model: Model, folder: str | Path) -> None:
    """Write a model whole or not at all. It replaces only an empty folder or another model."""
    check_model(model)
    folder = Path(folder)
    check_destination(folder)
    networks: dict[str, Listener | Speaker] = {
        "listener": model.listener,
        "judge": model.judge,
        **model.speakers,
    }
    arrays = {
        f"{name}.{layer}": weights.astype(np.float32)
        for name, network in networks.items()
        for layer, weights in network._asdict().items()
    }
    for part, rounds in model.held_out.items():
        arrays |= {f"{part}.targets": rounds.targets, f"{part}.distractors": rounds.distractors}
    text = {
        "seed": model.seed,
        "trained_on": model.trained_on,
        "encoder": asdict(model.encoder),
        "vocabulary": asdict(model.vocabulary),
        "judge_vocabulary": asdict(model.judge_vocabulary),
        "descriptions": {part: rounds.descriptions for part, rounds in model.held_out.items()},
    }
    with replacing(folder) as new:
        new.mkdir()
        np.savez_compressed(new / ARRAYS, allow_pickle=False, **arrays)
        # On one line, so that a checkout which converts line ends leaves its checksum as it was.
        (new / TEXT).write_text(json.dumps(text), encoding="ascii")
        manifest = {"format": FORMAT, "version": VERSION, "sha256": _checksums(new)}
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="ascii")


def check_destination(folder: Path) -> None:
    """Refuse a place where saving would fail, or would lose anything but an older model."""
    hint = "Name a new folder for the model."
    place = folder.resolve()
    above = next(parent for parent in (*place.parents, place) if parent.exists())
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise InputError(f"{above} is not a folder that can be written to.", hint)
    if place == Path.cwd():
        raise InputError(f"{folder} is the current folder, which the model would replace.", hint)
    if not place.exists():
        return
    if not place.is_dir():
        raise InputError(f"{folder} is a file, not a lexproof model, so it is left as it is.", hint)
    entries = [entry for entry in place.iterdir() if entry.name not in _LITTER]
    if entries and _manifest(place) is None:
        raise InputError(f"{folder} is not a lexproof model, so it is left as it is.", hint)
    for entry in entries:
        if entry.name not in (MANIFEST, TEXT, ARRAYS) or not entry.is_file():
            raise InputError(
                f"{folder} holds {entry.name}, which is no part of the model and would be lost.",
                "Move it, or name a new folder.",
            )


def load(folder: str | Path) -> Model:
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.", "Name the folder that `game train --out` made.")
    manifest = _manifest(folder)
    if manifest is None:
        raise InputError(
            f"{folder} is not a lexproof model, or its {MANIFEST} is missing or damaged.",
            "Name the folder that `game train --out` made, or train the model again.",
        )
    if manifest.get("version") != VERSION:
        raise InputError(
            f"{folder} has format version {manifest.get('version')}, and this release reads {VERSION}.",
            "Upgrade lexproof, or train the model again.",
        )
    try:
        for name, checksum in _checksums(folder).items():
            if checksum != manifest["sha256"][name]:
                raise ValueError(f"{name} has changed since it was saved")
        with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
            return _model(json.loads((folder / TEXT).read_bytes()), arrays)
    except (FileNotFoundError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"The model in {folder} is damaged: {error}.", "Restore it from a copy, or train it again."
        ) from None


def _model(text: dict[str, Any], arrays: Any) -> Model:
    def layers(name: str, fields: tuple[str, ...]) -> list[Any]:
        return [arrays[f"{name}.{field}"].astype(np.float64) for field in fields]

    encoder = Encoder(**text["encoder"])
    return Model(
        seed=text["seed"],
        encoder=encoder,
        vocabulary=Vocabulary(**text["vocabulary"]),
        listener=Listener(*layers("listener", Listener._fields)),
        speakers={
            name: Speaker(*layers(name, Speaker._fields)) for name in ("literal", "contrastive", "compiled")
        },
        judge_vocabulary=Vocabulary(**text["judge_vocabulary"]),
        judge=Listener(*layers("judge", Listener._fields)),
        held_out={
            part: Rounds(encoder.features, arrays[f"{part}.targets"], arrays[f"{part}.distractors"], said)
            for part, said in text["descriptions"].items()
        },
        trained_on=text["trained_on"],
    )


def _manifest(folder: Path) -> dict[str, Any] | None:
    """The folder's manifest, if it has one of ours."""
    try:
        manifest = json.loads(read_text(folder / MANIFEST, MAX_MANIFEST_BYTES))
    except (ValueError, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None


def _checksums(folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in (TEXT, ARRAYS)}
