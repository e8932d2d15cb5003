"""What the editor's lists offer. Answers fix some of them, which then offer what is held."""

from uuid import UUID

from django.utils.text import Truncator

from gleanery.core.errors import Refusal
from gleanery.core.forms.definitions import AnswerType, Category, Condition, Definition
from gleanery.core.forms.placement import may_hold_questions
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.web.questions.kinds import KINDS, Group, Kind, Shape

Choices = list[tuple[str, str]]


def question_named(tree: QuestionTree, typed_id: object) -> QuestionNode | None:
    try:
        return tree[UUID(str(typed_id))]
    except (ValueError, Refusal):
        return None


def kinds(frozen: Definition | None, chosen_key: str) -> dict[str, list[Kind]]:
    groups: dict[str, list[Kind]] = {group: [] for group in Group}
    for kind in KINDS.values():
        fits = frozen is None or (kind.type is frozen.type and Shape.of(frozen) in kind.shapes)
        if fits or kind.key == chosen_key:
            groups[kind.group].append(kind)
    return {group: offered for group, offered in groups.items() if offered}


def parents(tree: QuestionTree, question: QuestionNode, fixed: bool) -> list[tuple[str, Choices]]:
    live, own = tree.form(), {question.id, *(each.id for each in tree.below(question.id))}
    groups: dict[str, Choices] = {category: [] for category in Category}
    if not fixed or question.parent_id is None:
        groups[Category.STUDY].append(("", "No other question: it is about the whole study"))
    for each in tree:
        is_open = not fixed and each.id in live and each.id not in own and may_hold_questions(each)
        if is_open or each.id == question.parent_id:
            groups[each.category].append(_choice(each))
    return [(category, offered) for category, offered in groups.items() if offered]


def targets(tree: QuestionTree, question: QuestionNode, fixed: bool) -> Choices:
    held = question.definition.target_id
    if fixed:
        return [_choice(tree[held])] if held else []
    live = tree.form()
    repeating = (each for each in tree if each.definition.repeats and each.id != question.id)
    offered = [_choice(each) for each in repeating if each.id in live or each.id == held]
    return [("", "Choose a repeated question"), *offered]


def conditions(parent: QuestionNode | None) -> Choices:
    if parent is None:
        return []
    if parent.definition.type is AnswerType.BOOLEAN:
        return [("true", "Yes"), ("false", "No")]
    return [
        (each.value, each.label + " (retired)" * each.retired) for each in parent.definition.options
    ]


def ticked_for(condition: Condition) -> list[str]:
    return list(condition.any_of) if condition.equals is None else [str(condition.equals).lower()]


def _choice(question: QuestionNode) -> tuple[str, str]:
    text = question.definition.text
    name = Truncator(text).chars(90) if len(text) > 90 else text
    return str(question.id), f"{question.category}: {name}" if question.system else name
