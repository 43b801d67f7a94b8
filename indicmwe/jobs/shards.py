"""Tags a folder of shards into a folder of outputs, and skips those that an earlier run finished."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import indicmwe
from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError
from indicmwe.core.files import DRAFT_NAME_LENGTH, compression_of, suffix_of
from indicmwe.formats import FORMATS
from indicmwe.jobs.blocks import size_of
from indicmwe.jobs.job import Job, models_of
from indicmwe.jobs.receipts import digest, read_receipt, write_receipt
from indicmwe.jobs.report import Report, Watcher, unwatched
from indicmwe.jobs.stream import tag_to_stream
from indicmwe.jobs.workers import Workers
from indicmwe.language.recognition import bundled_codes
from indicmwe.readers.parquet import is_parquet
from indicmwe.readers.reviews import refuse_losing_decisions
from indicmwe.readers.source import expand_paths
from indicmwe.writers.containers import packed_as
from indicmwe.writers.flat import Dropped
from indicmwe.writers.output import Discard, write_output

RECEIPTS = ".indicmwe"


class Shard(NamedTuple):
    input: Path
    output: Path
    receipt: Path  # says what the output was made from

    @property
    def stale(self) -> Path:
        """Where the output goes if the input turns bad."""
        return self.receipt.with_suffix(".stale")


def plan_shards(inputs: Sequence[Path], folder: Path, format: str = "inline") -> list[Shard]:
    """An output has its input's name and place, with the format's suffix for its `.txt`. Its compression stays."""
    shards: dict[Path, Shard] = {}
    for given in inputs or [Path("-")]:
        if str(given) == "-":
            raise InputError("standard input has no name to give its output; make -o a file, not a folder")
        root, files = given.parent, expand_paths([given])
        if given.is_dir():
            if given.resolve() == folder.resolve():
                raise InputError("the outputs would overwrite or mix with the inputs; give another folder", folder)
            root = given
            if folder.resolve().is_relative_to(given.resolve()):  # it holds the last run's outputs
                own = given / folder.resolve().relative_to(given.resolve())
                files = [file for file in files if not file.is_relative_to(own)]
        parent = Path(given.resolve().name if given.is_dir() and len(inputs) > 1 else "")
        for file in files:
            name = parent / file.relative_to(root).with_name(_output_name(file.name, format))
            if name in shards:
                raise InputError(f"both {shards[name].input} and {file} would be written here", folder / name)
            shards[name] = Shard(file, folder / name, folder / RECEIPTS / name.with_name(name.name + ".json"))
    return list(shards.values())


def _output_name(name: str, format: str) -> str:
    if format == "inline" or (FORMATS[format].stays_in_place and suffix_of(name) == ".parquet"):
        return name
    suffix = FORMATS[format].suffix
    unpacked = name[: len(name) - len(compression_of(name))]
    return unpacked.removesuffix(".txt").removesuffix(suffix) + suffix + name.removeprefix(unpacked)


def tag_shards(job: Job, shards: Sequence[Shard], workers: Workers, watch: Watcher = unwatched) -> Report:
    """Workers share the blocks of a shard that would keep the others waiting, and take the rest whole."""
    total, sizes = Report(), {shard: size_of(shard.input) for shard in shards}
    first, *rest = sorted(shards, key=sizes.__getitem__, reverse=True)
    total.add(tag_shard(job, first, workers, watch))
    fair_share = sum(sizes.values()) / (2 * workers.count)
    whole = []
    for shard in rest:
        if workers.count == 1 or sizes[shard] > fair_share:
            total.add(tag_shard(job, shard, workers, watch))
        else:
            whole.append(shard)
    for report in workers.map(partial(tag_shard, job), whole, long_tasks=True):
        total.add(report)
        watch(report)
    remove_drafts(shards)
    return total


def tag_shard(job: Job, shard: Shard, workers: Workers | None = None, watch: Watcher = unwatched) -> Report:
    """Runs in this process, in a worker or on a cluster alike."""
    made_from = {"settings": _settings(job), "input": digest(shard.input)}
    receipt, present = read_receipt(shard.receipt), digest(shard.output)
    if receipt and present and (left := _reason_to_leave(shard, receipt, made_from, present)):
        watch(left)
        return left
    if not receipt:
        refuse_losing_decisions(shard.output)
    for path in (shard.output, shard.receipt):
        path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(Discard):
        container = "parquet" if suffix_of(shard.output) == ".parquet" and is_parquet(shard.input) else ""
        with write_output(shard.output) as file, packed_as(container, [shard.input], file) as out:
            report = tag_to_stream(job, [shard.input], out, workers or Workers(1), watch)
            if report.errors:
                raise Discard
            shard.receipt.unlink(missing_ok=True)  # or after a kill the new output would look edited
        write_receipt(shard.receipt, shard.output, made_from=made_from, dropped=report.dropped)
        shard.stale.unlink(missing_ok=True)
    if report.errors and present:
        step = Report(warnings=[_set_aside(shard, receipt, made_from["input"])])
        watch(step)
        report.add(step)
    return report


def _reason_to_leave(shard: Shard, receipt: dict[str, Any], made_from: dict[str, Any], present: str) -> Report | None:
    """The report of a shard whose output is finished already, or is somebody's work."""
    is_current = made_from["input"] and receipt.get("made_from") == made_from
    size = size_of(shard.input)
    if receipt["output"] == present:
        with suppress(LookupError, TypeError):
            return Report(skipped=1, size=size, dropped=Dropped(*receipt["dropped"])) if is_current else None
        return None
    kept = "edited since it was written, so it is kept; delete it to have it tagged again"
    if is_current:
        return Report(size=size, warnings=[f"{shard.output}: {kept}"])
    return Report(size=size, errors=[InputError(f"out of date, but {kept}", shard.output)])


def _set_aside(shard: Shard, receipt: dict[str, Any], input_digest: str | None) -> str:
    """Moves our output of what a bad shard used to hold out of the results, and says what became of it."""
    was = receipt.get("made_from")
    if not isinstance(was, dict) or was.get("input") == input_digest:
        return f"{shard.output}: left as it was, and no result of this run"
    shard.output.replace(shard.stale)
    shard.receipt.unlink()
    return f"{shard.output}: stale, since its input has changed; moved to {shard.stale}"


@lru_cache(1)
def _settings(job: Job) -> str:
    """A digest of all that an output depends on, apart from its input. Files count by content, not by name."""
    options = job.options
    choice = models_of(job)
    models = [choice.model] if choice.model else map(choice.bundled, bundled_codes())
    bundled = [sorted(data_path(folder).rglob("*")) for folder in ("tagsets", "rules", "idioms")]
    parts: list[object] = [indicmwe.__version__, job.language, job.read, job.write]
    parts += [replace(options, lexicons=(), rules=()), [model.checksum for model in models]]
    for files in (options.lexicons, options.rules, *bundled):
        parts.append([digest(file) for file in files])
    if job.options.stanza:
        from indicmwe.morphology.stanza import installed_models

        parts.append(installed_models())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def remove_drafts(shards: Sequence[Shard]) -> None:
    """Clear away the hidden, half-written files that a killed process left of these outputs."""
    names = defaultdict(set)
    for shard in shards:
        names[shard.output.parent].add(shard.output.name[:DRAFT_NAME_LENGTH])
    for folder, ours in names.items():
        for draft in folder.glob(".*.????????.part"):
            if draft.name[1:].rsplit(".", 2)[0] in ours:
                draft.unlink(missing_ok=True)
