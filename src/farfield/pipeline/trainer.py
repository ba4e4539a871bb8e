"""The arguments of `train`, as they apply to each stage of a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.errors import FarfieldError, warn_unused
from farfield.models.chain import Options
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.parts import WHOLE
from farfield.pipeline.pipeline import Model, Pipeline
from farfield.pipeline.stage import Again, Stage
from farfield.pipeline.tagging import Tagging
from farfield.pipeline.training import check_takes_values, train_pipeline
from farfield.tagger.tagger import Tagger
from farfield.training.fitting import WEIGHT, train_tagger
from farfield.training.recipe import Recipe, TrainingJob, task_plan
from farfield.training.settings import Settings, settings_of
from farfield.training.unused import unused_by

_FOR_ONE_TAGGER = (
    *("kind", "templates", "extra_templates", "lexicons", "tokeniser", "stacking"),
    *("encoder", "epochs", "dev", "unlabelled"),
)


@dataclass(frozen=True)
class Training:
    """One call of `train`. `stage` is the name of the only stage to train, if there is one.

    `earlier_recipe` stands in for the task's, to resume the checkpoint of an earlier version.
    """

    settings: Settings
    job: TrainingJob
    threads: int | None = None
    stage: str | None = None
    earlier_recipe: Recipe | None = None

    @property
    def is_trial(self) -> bool:
        return self.job.level not in ("", f"{self.stage}/")

    def trained(self, start: Model | Recipe, documents: Sequence[Document]) -> Model:
        """Return a model that is trained by a recipe or a task's pipeline, or else adapted."""
        check_takes_values(start, documents)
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
        if not self.job.level:
            for unused in self._unused(start, pipeline, chosen, documents):
                warn_unused(*unused)
        if pipeline.export:
            pipeline.export.check(pipeline.all_labels)
        return pipeline.with_constraints(self.settings.constraints)

    def _unused(
        self, old: Pipeline, new: Pipeline, chosen: Stage, documents: Sequence[Document]
    ) -> list[tuple[str, str]]:
        """The arguments that only a tagger reads, if theirs was not trained."""
        changed = [stage for stage in new.stages if stage is not old[stage.name]]
        # A stage may change without its tagger, as when it stores the marked lines of a list.
        stored = [s for s in changed if isinstance(s, Tagging) and not _is_new(s, old[s.name])]
        trained = [s.name for s in changed if isinstance(s, Tagging) and s not in stored]
        if chosen.name in trained:
            return []
        given = vars(self.settings) | vars(self.job) | {"cluster": self.job.pool}
        given |= {"kind": given["kind"] != "crf", "weights": WEIGHT in documents[0].meta}
        idle = [*_FOR_ONE_TAGGER, *(() if trained else ("fit", "checkpoint", "cluster", "weights"))]
        idle += [] if isinstance(chosen, Tagging | Classifying) else ["c1", "iterations"]
        idle += ["c1", "c2", "iterations"] if stored and stored == changed else []
        reason = f"no tagger is trained for the stage {chosen.name}"
        return [(name, reason) for name in idle if given[name]]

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
            # Without a main stage, `cross_validate` needs what each stage began as.
            old = stage.tagger if isinstance(stage, Tagging) and not pipeline.main else None
            begun = replace(old, training=None) if isinstance(old, Tagger) else None
            settings = replace(settings, start=begun)
            job = replace(job, level=f"{job.level}{stage.name}/")
        fit = pipeline.constraints_by_stage(self.settings.fit).get(stage.name, ())
        return replace(self, settings=replace(settings, fit=fit), job=job, stage=stage.name)

    def tagger(self, start: Tagger | Recipe, documents: Sequence[Document]) -> Tagger:
        if isinstance(start, Recipe) and self.settings.kind != "crf":
            start = replace(start, kind=self.settings.kind)
        recipe = self.recipe(start)
        job = replace(self.job, start=start if isinstance(start, Tagger) else None)
        if job.checkpoint:
            bundled = isinstance(self.settings.start, str)
            job = replace(job, asked=self.settings.digest(), start_is_bundled=bundled)
        tagger = train_tagger(recipe, documents, job)
        for unused in unused_by(tagger, self.settings):
            warn_unused(*unused)
        plan = start.as_data() if isinstance(start, Recipe) else None
        return replace(tagger, training=replace(self.settings, plan=plan).stored())

    def recipe(self, start: Tagger | Recipe) -> Recipe:
        if isinstance(start, Recipe):
            return self.settings.applied(start, None, self.threads)
        if self.earlier_recipe:
            return self.settings.applied(self.earlier_recipe, start, self.threads)
        task = start.task if self.stage else self.settings.task
        # A task of the user's own is known only to the program that registers it.
        plan = task_plan(task, self.settings.kind, "generic" if task == start.task else None)
        if isinstance(plan, Pipeline):
            own = plan[self.stage] if self.stage else plan.main_stage
            plan = own.tagger if isinstance(own, Tagging) else None
        if not isinstance(plan, Recipe):
            plan = task_plan("generic", self.settings.kind)
        if self.settings.kind != "crf":
            plan = replace(plan, kind=self.settings.kind)
        return self.settings.applied(plan, start, self.threads)

    def options(self, default: Options) -> Options:
        return self.settings.options(default, self.threads)


def _is_new(stage: Tagging, old: Stage) -> bool:
    """Whether the stage's tagger has just been trained or adapted."""
    is_same = isinstance(old, Tagging) and stage.tagger is old.tagger
    return not is_same and stage.model.training is not None


def before_training(pipeline: Pipeline) -> tuple[Pipeline, Settings]:
    """Return a pipeline with each stage as before its last training, and the settings for all."""
    stages, shared = [], Settings(pipeline.task)
    for stage in pipeline.stages:
        own = settings_of(stage.model) if isinstance(stage, Tagging) else None
        if isinstance(stage, Classifying):
            stage = replace(stage, models=stage.models[:-1])
        elif isinstance(stage, Tagging) and own and own.task == pipeline.task:
            stage = replace(stage.untrained(), tagger=_start_of(stage, own))
            kept = ("c1", "c2", "iterations", "group_by", "encoder", "epochs")
            shared = Settings(own.task, **{key: vars(own)[key] for key in kept})
        stages.append(stage)
    return replace(pipeline, stages=stages, export=None), shared


def _start_of(stage: Tagging, own: Settings) -> Tagger | Recipe:
    if isinstance(own.start, Tagger):
        return own.start.with_constraints(stage.model.added)
    plan = Recipe(**own.plan) if own.plan else task_plan(own.task, own.kind)[stage.name].tagger
    return replace(own, constraints=stage.model.added).applied(plan, None, None)
