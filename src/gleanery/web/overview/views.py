"""Where the review stands, and what to do next."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from gleanery.core.overview.tasks import Action, Task
from gleanery.core.text import counted
from gleanery.models.stages import Stage, StageKind
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.overview import overview_for
from gleanery.services.ranking.prioritising import order_of
from gleanery.web.overview import wording
from gleanery.web.pages import acting, project_page


@dataclass(frozen=True, slots=True)
class Prompt:
    task: Task
    heading: str
    detail: str
    button: str
    url: str


@require_safe
def overview(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    found = overview_for(actor)
    stages = [each.stage for each in found.stages]
    prompts = {task: _prompt(task, project_id, stages) for task in found.guidance.tasks}
    return project_page(
        request,
        actor,
        "overview/overview.html",
        overview=found,
        summary=found.duplicates,
        prompts=list(prompts.values()),
        steps=[
            (each, wording.STEPS[each.step], [prompts[task] for task in each.tasks])
            for each in found.guidance.steps
        ],
        fed={stage.pk: [s for s in stages if s.fed_by_id == stage.pk] for stage in stages},
        not_retrieved={stage.pk: not_retrieved_in(stage).count() for stage in stages},
        orders={s.pk: order_of(actor, s.pk) for s in stages if s.prioritised and actor.is_admin},
    )


def _prompt(task: Task, project_id: UUID, stages: list[Stage]) -> Prompt:
    words = wording.TASKS[task.action]
    one, _, many = words.noun.partition(",")
    values = {
        "stage": next((each.name for each in stages if each.pk == task.stage_id), ""),
        "n": f"the {many or one + 's'}" if task.count is None else counted(task.count, one, many),
    }
    heading, detail = words.heading.format_map(values), words.detail.format_map(values)
    return Prompt(task, heading, detail, words.button, _url(task, words.route, project_id))


def _url(task: Task, route: str, project_id: UUID) -> str:
    match task.action:
        case Action.ADD_SCREENING_STAGE | Action.ADD_FULL_TEXT_STAGE:
            return reverse(route, args=[project_id, StageKind.SCREENING])
        case Action.ADD_ANNOTATION_STAGE:
            return reverse(route, args=[project_id, StageKind.ANNOTATION])
        case Action.ADD_QUESTIONS:
            return reverse(route, args=[project_id], query={"stage": task.stage_id})
        case _:
            return reverse(route, args=[project_id, *filter(None, [task.stage_id])])
