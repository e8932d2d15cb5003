// What every page does: local times, copy buttons, one submit per form, and visible failures.
import { sendLeftovers } from "./outbox.js";

const pageAlert = document.getElementById("page-alert");
// The reader's time zone, in the form that the server gives every other date.
const timeFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function alertWith(...content) {
  pageAlert.replaceChildren(...content);
  pageAlert.hidden = false;
}

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[datetime*='T']")) {
    time.textContent = timeFormat.format(new Date(time.dateTime));
  }
}

// On a narrow screen the project's tabs scroll, and the current one may lie out of sight.
const tab = document.querySelector(".masthead [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2, 0);

showLocalTimes(document);
document.addEventListener("htmx:load", (event) => showLocalTimes(event.target));

// <button data-copy="id of an input">
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const input = document.getElementById(button.dataset.copy);
  input.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(input.value);
  button.textContent = "Copied";
});

// A second click, while the first is on its way, would replace a reply that is shown only once.
const submitted = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (Date.now() - (submitted.get(event.target) ?? 0) < 3000) event.preventDefault();
  else submitted.set(event.target, Date.now());
});

// htmx goes on polling after it is told to reload, and each further reply would restart the load.
let reloading = null;
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Refresh")) reloading = detail.elt;
});
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.detail.elt === reloading) event.preventDefault();
});

// htmx shows nothing when a request fails.
let requestFailed = false;
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) {
    if (requestFailed) pageAlert.hidden = true;
    requestFailed = false;
  } else if (detail.xhr.getResponseHeader("Content-Type") === "application/problem+json") {
    requestFailed = true;
    alertWith(JSON.parse(detail.xhr.responseText).detail);
    pageAlert.scrollIntoView({ block: "nearest" });
  } else if (detail.xhr.status) {
    requestFailed = true;
    alertWith(`The server could not do that (status ${detail.xhr.status}). Try again.`);
  }
});
document.addEventListener("htmx:sendError", () => {
  requestFailed = true;
  alertWith("The server cannot be reached. Check your connection, then try again.");
});

const unsentPage = await sendLeftovers();
if (unsentPage) {
  const link = Object.assign(document.createElement("a"), { href: unsentPage });
  link.textContent = "Open that page to save it.";
  alertWith("This browser holds work of yours that the server has not saved. ", link);
}
