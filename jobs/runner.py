"""Carries out a plan: skips what is current, hands out the rest, and assembles what comes back."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from puzzlereel.jobs import destinations, gallery
from puzzlereel.jobs.assembly import assemble, warm_up
from puzzlereel.jobs.executor import Advanced, Executor, Finished
from puzzlereel.jobs.job import Job, Outcome
from puzzlereel.jobs.local import LocalExecutor
from puzzlereel.jobs.record import Record, label
from puzzlereel.jobs.tasks import Part, Task, motion_parts, preview_part, still_parts, tasks_for
from puzzlereel.jobs.workspace import Workspace, workspace
from puzzlereel.puzzles.errors import InputError, cause_of, quoted


@dataclass(frozen=True)
class Manner:
    """How a plan is carried out. None of this changes what is in the files."""

    processes: int | None = None
    scheduler: str | None = None
    dry_run: bool = False
    resume: bool = False
    rebuild: bool = False
    gallery: bool = False


class Observer:
    """Hears how a run is going. This one says nothing."""

    def note(self, text: str) -> None:
        pass

    def progress(self, share: float) -> None:
        pass

    def finished(self, outcome: Outcome) -> None:
        pass


def run(jobs: Sequence[Job], folder: Path, manner: Manner, observer: Observer) -> list[Outcome]:
    record = Record(folder)
    destinations.check_writable(jobs, record.has_page)
    if manner.dry_run:
        current = _current(jobs, record, manner)
        return [current.get(job) or Outcome.planned(job) for job in jobs]

    def waiting() -> None:
        observer.note(f"Waiting for another build in {folder} to finish.")

    with ExitStack() as stack:
        executor = stack.enter_context(closing(_executor(manner)))
        try:
            space = stack.enter_context(workspace(folder, manner.resume, waiting))
        except OSError as error:
            raise InputError(f"Cannot write to {quoted(folder, 200)}: {cause_of(error)}") from None
        # Workers must stop before their folder is removed.
        stack.callback(executor.close)
        return _Run(jobs, folder, manner, space, observer).through(executor)


def _executor(manner: Manner) -> Executor:
    if manner.scheduler is None:
        return LocalExecutor(manner.processes)
    from puzzlereel.jobs.cluster import ClusterExecutor

    return ClusterExecutor(manner.scheduler)


def _current(jobs: Sequence[Job], record: Record, manner: Manner) -> dict[Job, Outcome]:
    if manner.rebuild or not manner.resume:
        return {}
    return {job: outcome for job in jobs if (outcome := record.current(job))}


class _Run:
    def __init__(
        self,
        jobs: Sequence[Job],
        folder: Path,
        manner: Manner,
        space: Workspace,
        observer: Observer,
    ) -> None:
        self._jobs, self._folder, self._manner = jobs, folder, manner
        self._space, self._observer = space, observer
        # Read again, now that no other build can be writing it.
        self._record = Record(folder)
        self._outcomes = _current(jobs, self._record, manner)
        needs = {j: [*motion_parts(j), *still_parts(j)] for j in jobs if j not in self._outcomes}
        largest_first = sorted(needs, key=lambda job: -sum(part.effort for part in needs[job]))
        self._needs = {job: needs[job] for job in largest_first}
        cards = gallery.cards(jobs) if manner.gallery else []
        self._previews = [preview_part(card[0]) for card in cards]
        self._ready: set[Part] = set()

    def through(self, executor: Executor) -> list[Outcome]:
        wanted = dict.fromkeys(
            part for parts in (*self._needs.values(), self._previews) for part in parts
        )
        if self._manner.rebuild:
            self._space.keep_only([])
        elif self._previews:
            # A gallery is of a whole course, so any other part is left from settings now gone.
            self._space.keep_only(wanted)
        self._ready = set(filter(self._space.has, wanted))
        self._assemble_ready()
        if tasks := tasks_for(
            part for part in wanted if part not in self._ready and self._is_wanted(part)
        ):
            self._perform(tasks, executor)
        outcomes = [self._outcomes[job] for job in self._jobs]
        if self._manner.gallery:
            self._write_gallery(outcomes)
        return outcomes

    def _perform(self, tasks: list[Task], executor: Executor) -> None:
        total, done = sum(task.effort for task in tasks), 0.0
        steps_left = {task: task.steps for task in tasks}
        self._observer.progress(0)
        for event in executor.run(tasks, self._space.place):
            task = event.task
            steps = min(
                event.steps if isinstance(event, Advanced) else task.steps, steps_left[task]
            )
            steps_left[task] -= steps
            done += task.effort * steps / task.steps
            self._observer.progress(done / total)
            if isinstance(event, Finished):
                self._receive(task, event.failure)
                for job in islice(self._needs, 1):
                    warm_up(job)

    def _receive(self, task: Task, failure: str | None) -> None:
        for part in task.parts:
            try:
                if failure is None and self._is_wanted(part):
                    self._space.shelve(part)
                    self._ready.add(part)
                    continue
            except OSError as error:
                failure = cause_of(error)
            self._space.discard(part)
            for job in [job for job, parts in self._needs.items() if part in parts]:
                self._conclude(Outcome.failed(job, failure or ""))
        self._assemble_ready()

    def _assemble_ready(self) -> None:
        for job in [job for job, parts in self._needs.items() if self._ready.issuperset(parts)]:
            try:
                outcome = assemble(job, self._space)
                if self._manner.resume:
                    self._record.add(outcome, self._space.scratch)
                else:
                    label(outcome)
            except Exception as error:
                outcome = Outcome.failed(job, cause_of(error))
            self._conclude(outcome)

    def _conclude(self, outcome: Outcome) -> None:
        self._outcomes[outcome.job] = outcome
        self._observer.finished(outcome)
        if outcome.status == "failed" and self._manner.resume:
            # Its finished ranges are worth keeping for the next run.
            del self._needs[outcome.job]
            return
        for part in self._needs.pop(outcome.job):
            if part in self._ready and not self._is_wanted(part):
                self._space.discard(part)

    def _is_wanted(self, part: Part) -> bool:
        return part in self._previews or any(part in parts for parts in self._needs.values())

    def _write_gallery(self, outcomes: list[Outcome]) -> None:
        previews = [
            self._space.path(part).read_bytes() if part in self._ready else b""
            for part in self._previews
        ]
        try:
            gallery.write(outcomes, previews, self._folder, self._space.scratch)
        except (OSError, InputError) as error:
            self._observer.note(f"The gallery was not written: {cause_of(error)}")
