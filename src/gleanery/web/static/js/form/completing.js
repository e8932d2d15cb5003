// Completing the annotation, and leading to what stands in the way.
import { post } from "../outbox.js";
import { ask, fromTemplate, tell } from "./dialog.js";
import { focusAnswer, focusIn, reveal } from "./disclosures.js";
import { forgetShown, shown } from "./shown.js";

const placeOf = ({ branchId, questionId }) =>
  branchId ? { branch: branchId, question: questionId } : { question: questionId };

export async function complete(view, url, isPreview) {
  const { saving } = view;
  await saving.sent();
  if (saving.state !== "saved") {
    await tell("Not everything is saved", "Settle what is marked “Not saved”, then complete it.");
    const refusal = document.querySelector(".refusal");
    if (refusal) focusIn(refusal.closest("[data-revision]") ?? refusal);
    return;
  }
  const { problem } = await post(url, { earlier: saving.queue.earlier, shown: shown() });
  if (problem?.problems) return lead(view, problem);
  if (problem) return tell("It could not be completed", problem.detail);
  if (isPreview) return tell("Complete", "A reviewer could complete the form as it stands.");
  forgetShown();
  location.assign(location.pathname);
}

async function lead(view, { detail, problems }) {
  view.checked = true;
  await view.refresh();
  view.outline.expire();
  revealErrors();
  const content = fromTemplate("problems", { detail });
  for (const problem of problems) {
    const link = Object.assign(document.createElement("a"), { textContent: problem.place });
    link.href = `?${new URLSearchParams(placeOf(problem))}`;
    Object.assign(link.dataset, { go: "answer", key: problem.key ?? "" });
    const item = document.createElement("li");
    item.append(link, problem.place.endsWith("?") ? " " : ": ", problem.detail);
    content.querySelector("ul").append(item);
  }
  let isFollowed = false;
  content.querySelector("ul").addEventListener("click", ({ target }) => {
    isFollowed = target.matches("a");
  });
  await ask(content);
  if (!isFollowed && (await view.go(placeOf(problems[0])))) {
    revealErrors();
    focusAnswer(placeOf(problems[0]), problems[0].key);
  }
}

function revealErrors() {
  for (const error of document.querySelectorAll("#view .field-error")) reveal(error);
}
