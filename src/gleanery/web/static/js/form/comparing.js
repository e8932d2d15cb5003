// Reconciling: taking a candidate's answer, and going from one difference to the next.
import { announce } from "./dialog.js";
import { reveal } from "./disclosures.js";
import { placeIn } from "./view.js";

// Returns the actions of its buttons.
export function comparing(view) {
  const { saving } = view;
  // The comparison that the person was last at, which may since have left the page.
  let last;
  let turn = Promise.resolve();
  // A key pressed while an earlier one is at work applies to what that one leads to.
  const inTurn = (work) => (turn = turn.then(work, work));

  function focus(strip) {
    reveal(strip);
    strip.focus({ preventScroll: true });
    strip.scrollIntoView({ block: "center", inline: "nearest" });
  }

  async function take(button) {
    const strip = button.closest(".strip");
    const { row, seen, branch, question, name } = strip.dataset;
    const { candidate } = button.dataset;
    const change = { kind: "take", id: row, seen, candidate: candidate || null, whole: "whole" in button.dataset };
    strip.focus({ preventScroll: true });
    const operation = saving.save([{ change, place: { branch, question }, name }]);
    await saving.sent();
    await view.refresh();
    if (!saving.unsaved.includes(operation)) announce(candidate ? `Took ${candidate}.` : "Settled.");
    if (document.activeElement === document.body) document.getElementById("next-difference")?.focus();
  }

  async function next() {
    await saving.sent();
    await view.refresh();
    const stops = JSON.parse(document.getElementById("differences").dataset.stops);
    const order = Number((document.getElementById(last?.id) ?? last)?.dataset.order ?? -1);
    const hasLeft = last && !last.isConnected;
    const stop = stops.find(([at]) => at > order || (hasLeft && at === order)) ?? stops[0];
    if (!stop) return announce("No difference is left.");
    const [, row, link] = stop;
    if (!document.getElementById(`strip-${row}`)) await view.go(placeIn(link));
    const strip = document.getElementById(`strip-${row}`);
    if (strip) focus(strip);
  }

  document.addEventListener("focusin", ({ target }) => {
    last = target.closest(".strip") ?? target.closest("[data-revision]")?.querySelector(".strip") ?? last;
  });

  // Only while the focus is on a comparison or their summary, so that typing never takes anything.
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.repeat || event.isComposing) return;
    const isThere = event.target.closest(".strip, #differences");
    if (event.altKey ? event.code === "KeyN" : isThere && event.key.toUpperCase() === "N") {
      event.preventDefault();
      // At once, or a key pressed before the next difference shows would be typed into an answer.
      if (!isThere) document.getElementById("next-difference").focus({ preventScroll: true });
      return inTurn(next);
    }
    if (!isThere || event.altKey || !/^[a-z]$/i.test(event.key)) return;
    inTurn(() => {
      const strip = document.activeElement.closest(".strip");
      const button = strip?.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`);
      return button && take(button);
    });
  });

  return {
    take: (button) => inTurn(() => button.isConnected && take(button)),
    nextDifference: () => inTurn(next),
  };
}
