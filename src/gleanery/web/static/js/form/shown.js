// The checkboxes that this browser has shown in one annotation. Completing stores the starting
// state of these alone, and leads to any other that is untouched.
const { annotation } = document.getElementById("form").dataset;
const KEY = `gleanery:shown:${document.body.dataset.user}:${annotation}`;

// A preview has no annotation, and leaves nothing behind.
const inThisVisit = new Set();
const known = () => [...new Set([...(localStorage.getItem(KEY)?.split(" ") ?? []), ...inThisVisit])];

export function noteShown() {
  const boxes = [...document.querySelectorAll("#view :is(.answer-tick, [data-tick])")];
  for (const { dataset } of boxes) inThisVisit.add(`${dataset.branch}/${dataset.question}`);
  if (annotation && boxes.length) localStorage.setItem(KEY, known().join(" "));
}

export const shown = () => known().map((place) => place.split("/").map((id) => id || null));
export const forgetShown = () => localStorage.removeItem(KEY);
