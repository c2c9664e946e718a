// The score sheet, a round that has just been scored, and the previous result.
import { $, make } from "./dom.js";
import { seating, sideName } from "./seating.js";

let lastShown;

export function headline({ round_number, winners }) {
  if (!winners.length) return `Round ${round_number} is over`;
  return `${winners.map(sideName).join(" and ")} ${winners.length > 1 ? "tied for" : "won"} the match`;
}

export function showResults({ sheet, last_result: last, missed }) {
  if ($("sheet").querySelectorAll("table").length !== sheet.length) {
    $("sheet").replaceChildren(...sheet.map(roundTable), ...notes(sheet));
    $("result").replaceChildren(...(sheet.length ? summary(sheet.at(-1)) : []));
    $("scores").open ||= sheet.length > 0;
    $("sheet").scrollTop = [...$("sheet").querySelectorAll("table")].at(-1)?.offsetTop;
  }

  $("recall").hidden = !last;
  if (!last || JSON.stringify(last) === lastShown) return;
  lastShown = JSON.stringify(last);
  $("last-title").textContent = (missed ? "While you were away: " : "") + headline(last);
  $("last-result").replaceChildren(...summary(last));
  if (missed) $("last").showModal();
}

// The next step after a scored round. Absent people can be skipped, but not those still reading.
export function showNextStep(view, { ready, waiting, absent }) {
  const isReady = ready.includes(view.seat);
  const awaited = waiting.map((seat) => seating.names[seat]).join(", ");
  const label = view.is_over ? ["Play ", make("u", {}, "a"), "gain"] : [make("u", {}, "N"), "ext round"];
  $("deal").replaceChildren(...(isReady ? [`Waiting for ${awaited}`] : label));
  $("deal").ariaDisabled = isReady;
  $("go-on").hidden = !isReady || !waiting.every((seat) => seat in absent);
  $("left-out").textContent = awaited;
}

const summary = (round) => [roundTable(round), ...notes([round])];
const withMinus = (text) => `${text}`.replace(/-(?=\d+$)/, "−");
const signed = (points) => (points > 0 ? `+${points}` : withMinus(points));

// What each rule that gave points, or decided the match, is for.
const notes = (rounds) => [...new Set(rounds.flatMap((round) => round.notes))].map((text) => make("small", {}, text));

function ending({ went_out, stock_size }) {
  if (went_out !== null) return `${seating.names[went_out]} went out`;
  return `blocked, as the ${stock_size ? "turns" : "stock"} ran out`;
}

function roundTable(round) {
  const row = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const rows = round.sides.flatMap(({ lines, score, total }, side) => {
    const parts = lines.map((line) => make("span", {}, withMinus(line)));
    const details = make("td", { colSpan: 3 }, make("p", { className: "lines" }, ...parts));
    return [row("td", sideName(side), signed(score), withMinus(total)), make("tr", {}, details)];
  });
  return make("table", {}, row("th", `Round ${round.round_number}: ${ending(round)}`, "Score", "Total"), ...rows);
}
