"""Adapts the model to the reviewed corpus while the review goes on."""

from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress
from indicmwe.model.choice import ModelChoice
from indicmwe.model.file import Model
from indicmwe.reviewing.disk import NotSaved, saving

_BASE = "retrained_from"  # in the card: the checksum of the base


class Retraining:
    """It always starts from `base`, so that no sentence is learnt twice, or scored after it was learnt."""

    def __init__(self, base: Model, corpus: Path, output: Path, adopt: Callable[[Model], None]) -> None:
        self._base, self._corpus, self.output, self._adopt = base, corpus, output, adopt
        self.state: dict[str, Any] = {"running": False}

    def saved(self, warn: Progress) -> Model | None:
        """The model of an earlier run, unless that had another base, and so perhaps another licence."""
        model = ModelChoice(self.output, self._base.language.code).model if self.output.exists() else None
        if model and self._base.checksum not in (model.card.get(_BASE), model.checksum):
            warn(f"{self.output} was made from another model, so it is not used, and retraining will replace it")
            return None
        if model:
            warn(f"the suggestions come from {self.output}; delete it to start from the base again")
        return model

    def start(self) -> None:
        if not self.state["running"]:
            self.state = {"running": True, "step": "starting"}
            Thread(target=self._run, daemon=True).start()

    def unscored(self) -> Model | None:
        """A model of the corpus so far, which is not saved. None if none can be made; `start` would tell why."""
        from indicmwe.tasks.train import train

        try:
            return train(self._corpus, base=self._base, held_out=0, jobs=1)
        except (InputError, OSError):
            return None

    def _run(self) -> None:
        outcome: dict[str, Any] = {"problem": "training failed; the terminal has the details"}
        try:
            outcome = self._train()
        except (InputError, NotSaved, OSError) as error:
            outcome = {"problem": str(error)}
        finally:
            self.state = {"running": False, **outcome}

    def _train(self) -> dict[str, Any]:
        from indicmwe.tasks.train import train

        model = train(self._corpus, base=self._base, jobs=1, progress=lambda step: self.state.update(step=step))
        after = model.card.get("held_out", {})
        before = after.get("base")
        # A base that has learnt the held-out sentences cannot be judged against.
        is_kept = not before or bool(before.get("learnt")) or after["f1"] >= before["f1"]
        if is_kept:
            model.card[_BASE] = self._base.checksum
            with saving():
                model.save(self.output)
            self._adopt(model)
        return {"before": before, "after": after, "kept": is_kept}
