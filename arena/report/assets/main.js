// Shows one match at a time, and decodes each when it is first shown.

import { Replay } from "./replay.js";

const KEY_ACTIONS = { " ": "togglePlayback", ArrowLeft: "stepBack", ArrowRight: "stepForward" };

const sections = [...document.querySelectorAll(".match")];
const tabs = [...document.querySelectorAll("[data-match]")];
const replays = []; // promises, by section
let currentReplay;

async function showMatch(shownIndex) {
  (await currentReplay)?.pause();
  for (const [index, section] of sections.entries()) {
    section.hidden = index !== shownIndex;
    tabs[index]?.setAttribute("aria-pressed", index === shownIndex);
  }
  currentReplay = replays[shownIndex] ??= Replay.load(sections[shownIndex]);
}

document.addEventListener("keydown", async (event) => {
  const action = KEY_ACTIONS[event.key];
  const isNative = event.target.matches(event.key === " " ? "button, select, summary" : "select");
  if (!action || isNative || event.altKey || !currentReplay) return;
  event.preventDefault();
  (await currentReplay)[action]();
});
for (const [index, tab] of tabs.entries()) tab.addEventListener("click", () => showMatch(index));
if (sections.length) showMatch(0);
