// Fetches the current view from the server, where the rules are, and merges it into the page
// without touching anything that is being typed or is not saved yet.
import { post } from "../outbox.js";
import { tell } from "./dialog.js";
import { showDisclosures } from "./disclosures.js";
import { morph, parse } from "./morph.js";
import { Outline } from "./outline.js";
import { answerOf, fill, isTyped } from "./parts.js";
import { noteShown } from "./shown.js";

const RETRY = 4000;
const PLACE = ["branch", "question", "table", "details"];
const panes = document.getElementById("panes");

export const placeIn = (search) =>
  Object.fromEntries([...new URLSearchParams(search)].filter(([k, v]) => v && PLACE.includes(k)));

const offeredIn = (part) =>
  [...new Set([...(part?.querySelectorAll("option") ?? [])].map(({ value }) => value))].join("\n");

export class View {
  #turn = Promise.resolve();
  #waiting = null;
  #retry;
  place = placeIn(location.search);
  // Completing has been tried, so what is missing now shows as an error.
  checked = false;

  constructor({ url, saving, onShown }) {
    Object.assign(this, { url, saving, onShown });
    this.outline = new Outline((wanted) => this.fetch(wanted));
  }

  // Resolves to {content} or {problem}.
  async fetch(wanted) {
    const { earlier } = this.saving.queue;
    const { reply, problem } = await post(this.url, { ...wanted, checked: this.checked, earlier });
    // It was completed or reopened elsewhere. What is unsent outlives the reload.
    if (reply && reply.editable !== "editable" in panes.parentElement.dataset) location.reload();
    return reply ? { content: parse(reply.html) } : { problem };
  }

  // Any number of calls while one waits for its turn make one request.
  refresh() {
    this.#waiting ??= this.#inTurn(async () => {
      this.#waiting = null;
      clearTimeout(this.#retry);
      const problem = await this.#show(this.place);
      if (problem?.passing) this.#retry = setTimeout(() => this.refresh(), RETRY);
    });
    return this.#waiting;
  }

  // Resolves to whether the place is now on the page.
  async go(place, { remember = true } = {}) {
    this.saving.flush();
    const problem = await this.#inTurn(() => this.#show(place));
    if (problem) return tell("That part cannot be opened now", problem.detail);
    const others = [...new URLSearchParams(location.search)].filter(([k]) => !PLACE.includes(k));
    const address = `?${new URLSearchParams([...others, ...Object.entries(place)])}`;
    if (remember && address !== location.search) history.pushState(null, "", address);
    return true;
  }

  // Puts unsaved work back into inputs that the server has just drawn without it.
  dress(isFresh = () => true) {
    for (const { edits } of this.saving.unsaved) {
      for (const edit of edits) {
        const part = document.getElementById(edit.part);
        if (part && isFresh(part)) fill(part, edit.entries);
      }
    }
    showDisclosures();
    noteShown();
    this.outline.show();
    this.onShown();
  }

  #inTurn(work) {
    this.#turn = this.#turn.then(work, work);
    return this.#turn;
  }

  // Resolves to a problem, if there was one.
  async #show(place) {
    const { clock } = this.saving;
    const { content, problem } = await this.fetch({ show: "view", place });
    if (problem) return problem;
    this.place = place;

    // Typing in an input that is about to go must be queued while it can still be read.
    const active = document.activeElement.closest(".part");
    if (active && !content.getElementById(active.id)) this.saving.flush();
    const kept = this.#toKeep(content, this.saving.heldSince(clock), active);
    morph(panes, content, (element) => kept.has(element));
    this.dress((part) => !kept.has(part));
  }

  #toKeep(content, held, active) {
    const kept = new Set([...held].map((id) => document.getElementById(id)).filter(Boolean));
    const isHeld = new Set([...kept].map(answerOf));
    // The server trims text and respells numbers, which must not happen under the cursor.
    const isInput = document.activeElement.matches("input, textarea, select");
    if (active && isInput && (isTyped(active) || active.matches("[data-list].part-select"))) {
      const fresh = content.getElementById(answerOf(active).id);
      const isKnown = fresh && this.saving.knows(answerOf(active), fresh.dataset.revision);
      const offersTheSame = offeredIn(active) === offeredIn(content.getElementById(active.id));
      if (isKnown && offersTheSame) kept.add(active);
    }
    for (const answer of isHeld) this.saving.pin(answer);
    for (const fresh of content.querySelectorAll("[data-revision]")) {
      const parts = [...fresh.querySelectorAll(".part")];
      if (!parts.some((part) => held.has(part.id))) this.saving.adopt(fresh);
    }
    return kept;
  }
}
