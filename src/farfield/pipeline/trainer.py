"""The arguments of `train`, as they apply to each stage of a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.errors import FarfieldError, warn_unused
from farfield.models.chain import Options
from farfield.pipeline.parts import WHOLE
from farfield.pipeline.pipeline import Model, Pipeline
from farfield.pipeline.stage import Again, Stage
from farfield.pipeline.tagging import Tagging
from farfield.pipeline.training import train_pipeline
from farfield.tagger.tagger import Tagger
from farfield.training.pipeline import train_tagger
from farfield.training.recipe import Recipe, TrainingJob, task_plan
from farfield.training.settings import Settings
from farfield.training.unused import unused_by


@dataclass(frozen=True)
class Training:
    """One call of `train`. `stage` is the name of the only stage to train, if there is one."""

    settings: Settings
    job: TrainingJob
    threads: int | None = None
    stage: str | None = None

    def trained(self, start: Model | Recipe, documents: Sequence[Document]) -> Model:
        """Return a model that is trained by a recipe or a task's pipeline, or else adapted."""
        if not isinstance(start, Pipeline):
            if self.stage is not None:
                raise FarfieldError("this model is one tagger, and has no stages to choose from.")
            return self.tagger(start, documents)
        chosen = start[self.stage] if self.stage else start.main_stage
        if isinstance(chosen, Again):
            raise FarfieldError(f"{chosen.name} only repeats {', '.join(chosen.stages)}. Name one.")
        if self.job.dev and not (start.main == chosen.name or chosen.part == WHOLE):
            raise FarfieldError(f"the stage {chosen.name} cannot stop early. Leave out dev.")
        pipeline = train_pipeline(
            start, documents, lambda stage: self._of_stage(start, stage, chosen), self.stage
        )
        if pipeline.export:
            pipeline.export.check(pipeline.all_labels)
        return pipeline.with_constraints(self.settings.constraints)

    def _of_stage(self, pipeline: Pipeline, stage: Stage, chosen: Stage) -> "Training":
        """Penalties and limits hold for all stages. All else is for the chosen one."""
        settings, job = replace(self.settings, constraints=()), self.job
        if stage.name != chosen.name:
            shared = {key: vars(settings)[key] for key in ("c1", "c2", "iterations")}
            settings = Settings(settings.task, task_constraints=settings.task_constraints, **shared)
            file = job.checkpoint and job.checkpoint.with_stem(
                f"{job.checkpoint.stem}-{stage.name}"
            )
            job = replace(job, dev=(), unlabelled=(), checkpoint=file)
        if stage.name != pipeline.main:
            settings, job = (
                replace(settings, start=None),
                replace(job, level=f"{job.level}{stage.name}/"),
            )
        fit = pipeline.routed(self.settings.fit).get(stage.name, ())
        return replace(self, settings=replace(settings, fit=fit), job=job, stage=stage.name)

    def tagger(self, start: Tagger | Recipe, documents: Sequence[Document]) -> Tagger:
        recipe = self.recipe(start)
        job = replace(self.job, start=start if isinstance(start, Tagger) else None)
        if job.checkpoint:
            bundled = isinstance(self.settings.start, str)
            job = replace(job, asked=self.settings.digest(), start_is_bundled=bundled)
        tagger = train_tagger(recipe, documents, job)
        for unused in unused_by(tagger, self.settings):
            warn_unused(*unused)
        # How a stage inside a pipeline was trained is no way to train that pipeline again.
        lone = self.stage is None or self.settings.start is not None
        return replace(tagger, training=self.settings.stored() if lone else None)

    def recipe(self, start: Tagger | Recipe) -> Recipe:
        if isinstance(start, Recipe):
            return self.settings.applied(start, None, self.threads)
        task = start.task if self.stage else self.settings.task
        # A task of the user's own is known only to the program that registers it.
        plan = task_plan(task, self.settings.kind, "generic" if task == start.task else None)
        if isinstance(plan, Pipeline):
            own = plan[self.stage] if self.stage else plan.main_stage
            plan = own.tagger if isinstance(own, Tagging) else None
        if not isinstance(plan, Recipe):
            plan = task_plan("generic", self.settings.kind)
        return self.settings.applied(plan, start, self.threads)

    def options(self, default: Options) -> Options:
        return self.settings.options(default, self.threads)
