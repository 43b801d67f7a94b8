"""Fine-tunes a Hugging Face encoder on the same layers of labels as the CRF."""

import random
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.files import atomic_write
from indicmwe.core.progress import Progress
from indicmwe.finders.learned.transformer import Encoder, Window, torch
from indicmwe.tokens.batch import Batch
from indicmwe.training.examples import Examples

IGNORED = -100  # torch's mark for a label that is not known
_SECONDS_BETWEEN_CHECKPOINTS = 300


@dataclass(frozen=True)
class FineTuning:
    encoder: str = "FacebookAI/xlm-roberta-base"
    epochs: int = 3
    rate: float = 7e-5
    sentences_per_step: int = 24
    frozen_layers: int = 0  # the lowest ones; the word embeddings are always frozen
    checkpoint: Path | None = None  # an interrupted run goes on from here


class Lesson(NamedTuple):
    window: Window
    gold: Array  # (the window's tokens, layers) of each layer's label, or IGNORED


def fine_tune(examples: Examples, settings: FineTuning, base: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """The files of the trained encoder, for `Model.transformer`. Training goes on from those of `base`, if any."""
    torch.manual_seed(0)
    layers = examples.layers({})
    wanted_labels = {name: labels for name, labels, _, _ in layers}
    encoder = Encoder.from_files(base, wanted_labels) if base else Encoder.pretrained(settings.encoder, wanted_labels)
    gold = np.stack([np.where(examples.per_token(x.covered) & (x.gold >= 0), x.gold, IGNORED) for x in layers], 1)
    teach(encoder, lessons_of(encoder, examples.batch, gold), settings, progress)
    return encoder.files()


def lessons_of(encoder: Encoder, batch: Batch, gold: Array) -> list[Lesson]:
    lessons = (Lesson(window, gold[window.tokens]) for window in encoder.windows(batch))
    return [lesson for lesson in lessons if (lesson.gold != IGNORED).any()]


def teach(encoder: Encoder, lessons: list[Lesson], settings: FineTuning, progress: Progress) -> None:
    steps = _steps(lessons, settings)
    columns = bounds_of([len(labels) for labels in encoder.layers.values()]).tolist()
    network = encoder.network.train()
    trained = _unfrozen(network, settings.frozen_layers)
    head = [p for name, p in trained.items() if name.startswith("classifier")]
    body = [p for name, p in trained.items() if not name.startswith("classifier")]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": head}], fused=True)
    run = _run_name(settings, lessons, trained)
    done, saved_at, losses = _resume(settings.checkpoint, run, network, optimiser), monotonic(), []
    for step in range(done, len(steps)):
        torch.manual_seed(step)  # dropout is then the same whether or not the run was interrupted
        rate = settings.rate * min((step + 1) / (0.06 * len(steps) + 1), (len(steps) - step) / len(steps))
        optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, 20 * rate  # the head starts blank
        logits = encoder.logits([lesson.window for lesson in steps[step]])
        wanted = torch.from_numpy(np.concatenate([lesson.gold for lesson in steps[step]])).to(logits.device)
        loss: Any = sum(
            torch.nn.functional.cross_entropy(logits[:, columns[k] : columns[k + 1]], wanted[:, k], reduction="sum")
            for k in range(len(encoder.layers))
        ) / len(wanted)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if len(losses) == 20 or step + 1 == len(steps):
            progress(f"step {step + 1} of {len(steps)}: loss {np.mean(losses):.3f}")
            losses = []
        if settings.checkpoint and monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            with atomic_write(settings.checkpoint) as file:
                torch.save({"run": run, "done": step + 1, "weights": trained, "adam": optimiser.state_dict()}, file)
            saved_at = monotonic()
    network.eval()


def _run_name(settings: FineTuning, lessons: list[Lesson], trained: dict[str, Any]) -> str:
    digest = sha256(repr((settings, [lesson.window.pieces for lesson in lessons])).encode())
    for array in [lesson.gold for lesson in lessons] + [weights.detach().cpu().numpy() for weights in trained.values()]:
        digest.update(array.tobytes())
    return digest.hexdigest()


def _steps(lessons: list[Lesson], settings: FineTuning) -> list[list[Lesson]]:
    """Shuffled groups of windows of about one length, so that little time goes on padding."""
    shuffler, size, steps = random.Random(0), settings.sentences_per_step, []
    for _ in range(settings.epochs):
        ordered = sorted(lessons, key=lambda lesson: len(lesson.window.pieces) + shuffler.random())
        groups = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        steps += shuffler.sample(groups, len(groups))
    return steps


def _unfrozen(network: Any, frozen_layers: int) -> dict[str, Any]:
    for name, parameter in network.named_parameters():
        depth = next((int(part) for part in name.split(".") if part.isdigit()), None)
        below = frozen_layers > 0 and ("embeddings" in name if depth is None else depth < frozen_layers)
        parameter.requires_grad = not below
    network.get_input_embeddings().requires_grad_(False)
    return {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}


def _resume(checkpoint: Path | None, run: str, network: Any, optimiser: Any) -> int:
    """The number of steps already done by a run with the same data and settings."""
    if not (checkpoint and checkpoint.exists()):
        return 0
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if state["run"] != run:
        return 0
    network.load_state_dict(state["weights"], strict=False)
    optimiser.load_state_dict(state["adam"])
    return state["done"]
