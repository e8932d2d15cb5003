// Shows where saving stands, and each refused change beside its answer or else above the form.
import { announce, fromTemplate } from "./dialog.js";
import { keyOf } from "./parts.js";

const stateLine = document.getElementById("save-state");
const failure = document.getElementById("failure");
const elsewhere = document.getElementById("elsewhere");
const WORDS = {
  saved: "Saved",
  saving: "Saving…",
  failing: "Not saved: trying again",
  refused: "Not saved",
};
const shown = new Map();

export const operationOf = (element) =>
  [...shown].find(([, notice]) => notice.contains(element))?.[0];

export function showState(saving, isPreview) {
  const { state, queue } = saving;
  stateLine.dataset.state = state;
  stateLine.textContent = isPreview && state !== "refused" ? "Nothing is stored" : WORDS[state];
  failure.hidden = !queue.failure;
  if (queue.failure) {
    const text = `${queue.failure.detail} What you enter waits in this browser until it is saved.`;
    if (failure.firstElementChild.textContent !== text) failure.firstElementChild.textContent = text;
    failure.lastElementChild.hidden = !queue.failure.signedOut;
  }
  showRefusals(queue.refused);
}

function showRefusals(refused) {
  for (const [operation, notice] of shown) {
    if (refused.includes(operation)) continue;
    notice.remove();
    shown.delete(operation);
  }
  for (const operation of refused) {
    if (!shown.has(operation)) {
      shown.set(operation, noticeOf(operation));
      announce(`Not saved: ${operation.edits[0].name}. ${operation.problem.detail}`);
    }
    const notice = shown.get(operation);
    const part = operation.edits.length === 1 && document.getElementById(operation.edits[0].part);
    const home = part ? document.getElementById(`a-${keyOf(operation.edits[0].place)}`) : elsewhere;
    notice.querySelector(".refused-text").hidden = Boolean(part);
    if (notice.parentElement !== home) home.append(notice);
  }
  markInvalid(refused);
}

function noticeOf({ edits, problem }) {
  const typed = edits.map(({ entries }) => entries?.map(({ label }) => label).join("; "));
  const texts = { detail: problem.detail, place: edits[0].name, text: typed.join("\n") };
  const notice = fromTemplate("refusal", texts).firstElementChild;
  const { branch, question } = edits[0].place;
  notice.querySelector("a").search = new URLSearchParams({ branch: branch ?? "", question });
  const [insist, discard] = notice.querySelectorAll("button");
  insist.textContent = problem.current ? "Keep mine" : "Try again";
  insist.hidden = (problem.code === "INVALID_ANSWER" && problem.field === "value") || problem.field === "seen";
  discard.textContent = problem.current ? "Use the other" : "Discard mine";
  return notice;
}

function markInvalid(refused) {
  const parts = refused.flatMap(({ edits }) => edits.map(({ part }) => document.getElementById(part)));
  for (const error of document.querySelectorAll("[data-revision] .field-error")) {
    const name = error.dataset.key ? `="meta:${error.dataset.key}"` : "";
    parts.push(error.closest("[data-revision]").querySelector(`[data-part${name}]`));
  }
  const inputs = parts.flatMap((part) => [...(part?.querySelectorAll("input, textarea, select") ?? [])]);
  for (const input of document.querySelectorAll("#view [aria-invalid]")) {
    if (!inputs.includes(input)) input.removeAttribute("aria-invalid");
  }
  for (const input of inputs) input.setAttribute("aria-invalid", "true");
}
