"""Scores tokens with a fine-tuned Hugging Face encoder, for the same decoder as the CRF's."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.errors import InputError
from indicmwe.core.extras import import_extra
from indicmwe.crf.weights import IMPOSSIBLE, Chain, padded_width
from indicmwe.finders.learned.finder import LearnedFinder
from indicmwe.finders.learned.layers import may_follow
from indicmwe.tokens.batch import Batch

torch = import_extra("torch", "transformer")
transformers = import_extra("transformers", "transformer")

_SCALE = 256.0
_LONGEST_WINDOW = 254  # pieces; attention grows with the square, and no MWE needs more context
_PIECES_PER_CALL = 2048


class Window(NamedTuple):
    """A sentence or, if that is too long for the encoder, a stretch of it with some context on either side."""

    pieces: list[int]
    tokens: slice  # the positions in the batch that this window labels
    heads: Array  # where the first piece of each of those tokens is


class Encoder:
    def __init__(self, folder: str, layers: dict[str, list[str]], **options: Any) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.layers = layers
        self._tokeniser = transformers.AutoTokenizer.from_pretrained(folder)
        self.network = transformers.AutoModelForTokenClassification.from_pretrained(
            folder, num_labels=sum(map(len, layers.values())), ignore_mismatched_sizes=True, **options
        )
        self.network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        # Whatever special pieces this encoder wants around a text.
        framed = self._tokeniser("a", return_special_tokens_mask=True)
        mask, ids = framed["special_tokens_mask"], framed["input_ids"]
        self._opening, self._closing = ids[: mask.index(0)], ids[len(ids) - mask[::-1].index(0) :]
        positions = getattr(self.network.config, "max_position_embeddings", 512)
        self._window_pieces = min(_LONGEST_WINDOW, positions - 2 - sum(mask))  # RoBERTa keeps two positions for itself

    @classmethod
    def pretrained(cls, name: str, layers: dict[str, list[str]]) -> "Encoder":
        try:
            return cls(name, layers)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load the encoder: {str(error).splitlines()[0]}", name) from error

    @classmethod
    def from_files(cls, files: dict[str, Any], layers: dict[str, list[str]] | None = None) -> "Encoder":
        """With its own labels or, to train it further, with those of `layers`."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in files.items():
                if name.endswith(".bytes"):
                    Path(folder, Path(name).stem).write_bytes(content)
            return cls(folder, layers or files["layers.json"], use_safetensors=True)

    def files(self) -> dict[str, Any]:
        with TemporaryDirectory() as folder:
            self.network.save_pretrained(folder)
            self._tokeniser.save_pretrained(folder)
            saved = {f"{path.name}.bytes": path.read_bytes() for path in sorted(Path(folder).iterdir())}
        return {"layers.json": self.layers, **saved}

    def windows(self, batch: Batch) -> list[Window]:
        types = np.unique(batch.types).tolist()
        if not types:
            return []
        words = [
            [batch.language.usual_spelling(batch.vocabulary.spellings[i], batch.vocabulary.keys[i])] for i in types
        ]
        cut = self._tokeniser(words, is_split_into_words=True, add_special_tokens=False)["input_ids"]
        margin = self._window_pieces // 4
        unknown = [self._tokeniser.unk_token_id or 0]
        pieces_of = {i: pieces[:margin] or unknown for i, pieces in zip(types, cut, strict=True)}
        pieces = [pieces_of[i] for i in batch.types.tolist()]
        at = bounds_of(list(map(len, pieces)))
        flat = [piece for word in pieces for piece in word]
        windows = []
        for first, end in pairwise(batch.sentence_bounds.tolist()):
            start = first
            while start < end:
                left = max(at[first], at[start] - margin)
                right = min(at[end], left + self._window_pieces)
                stop = end if right == at[end] else int(at.searchsorted(right - margin))
                framed = [*self._opening, *flat[left:right], *self._closing]
                windows.append(Window(framed, slice(start, stop), at[start:stop] - left + len(self._opening)))
                start = stop
        return windows

    def logits(self, windows: list[Window]) -> Any:
        """(the windows' tokens, labels of all layers)."""
        device = self.network.device
        inputs = self._tokeniser.pad(
            {"input_ids": [window.pieces for window in windows]}, padding_side="right", return_tensors="pt"
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            logits = self.network(**inputs.to(device)).logits.float()
        rows = np.arange(len(windows)).repeat([len(window.heads) for window in windows])
        return logits[torch.from_numpy(rows), torch.from_numpy(np.concatenate([window.heads for window in windows]))]

    def scores(self, batch: Batch) -> Array:
        scores = np.zeros((len(batch), padded_width(self.network.config.num_labels)), np.int16)
        waiting = sorted(self.windows(batch), key=lambda window: len(window.pieces))
        while waiting:
            group = [waiting.pop() for _ in range(min(len(waiting), _PIECES_PER_CALL // len(waiting[-1].pieces)))]
            with torch.inference_mode():
                logits = self.logits(group).cpu().numpy()
            tokens = np.r_[tuple(window.tokens for window in group)]
            scores[tokens, : logits.shape[1]] = np.rint(logits.clip(-100, 100) * _SCALE)
        return scores


def _has_bfloat16(device: Any) -> bool:
    """It multiplies four times as fast where the hardware has it, and far slower where it is emulated."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def transformer_finder(files: dict[str, Any]) -> LearnedFinder:
    encoder = Encoder.from_files(files)
    return finder_of(encoder.scores, encoder.layers)


def finder_of(score: Callable[[Batch], Array], layers: dict[str, list[str]]) -> LearnedFinder:
    chains = [
        Chain(name, labels, np.where(may_follow(labels), 0, IMPOSSIBLE * _SCALE).astype(np.int32))
        for name, labels in layers.items()
    ]
    return LearnedFinder(score, chains, _SCALE, "transformer")
