"""`indicmwe info`."""

import json
from typing import Annotated, Any

from typer import Argument, Option


def info(
    model: Annotated[str | None, Argument(help="A model's file or name; all bundled models if left out.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with the feature templates.")] = False,
) -> None:
    """Print a model's card: its tags, scores and sources, and what it may be used for.

    Example: indicmwe info hi
    """
    from indicmwe.model.bundled import bundled_names
    from indicmwe.model.file import load_model
    from indicmwe.model.licences import permitted_use

    for name in [model] if model else bundled_names():
        loaded = load_model(name)
        card = {"model": name, "language": loaded.language.code, "sha256": loaded.checksum, **loaded.card}
        card["use"] = permitted_use(loaded.card)
        templates = loaded.mwe_crfs[-1].templates if loaded.mwe_crfs else None
        print(json.dumps(card | {"templates": templates}, ensure_ascii=False) if as_json else _readable(card))


def held_out_summary(scores: dict[str, Any]) -> str:
    summary = "P {p:.1f}, R {r:.1f}, F1 {f1:.1f} on {gold:,} MWEs in {sentences:,} held-out sentences".format(**scores)
    if "base" in scores:
        summary += "; the base: P {p:.1f}, R {r:.1f}, F1 {f1:.1f}".format(**scores["base"])
        if learnt := scores["base"].get("learnt"):
            summary += f"; both are too high, since the base had learnt {learnt:,} of those sentences"
    return summary


def _corpus_summary(entry: dict[str, Any]) -> str:
    size = f"{entry['sentences']:,} sentences; " if "sentences" in entry else ""
    return f"{entry['name']}: {size}{entry['licence']}; {entry['use']}"


def _readable(card: dict[str, Any]) -> str:
    rows = {name: card[name] for name in ("model", "language", "licence", "use", "made_by", "sha256", "features")}
    rows["tags"] = " ".join(card["tags"])
    rows["scores"] = held_out_summary(card["held_out"]) if "held_out" in card else "none taken"
    corpora = [f"  {_corpus_summary(entry)}\n" for entry in card["corpora"]]
    return "".join([*(f"{name.replace('_', ' '):10}{value}\n" for name, value in rows.items()), "corpora\n", *corpora])
