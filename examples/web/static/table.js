// The table's page: it draws what the server sends, and sends clicks back.
import { sentence } from "./cards.js";
import { $, make } from "./dom.js";
import { optionsOf, showPresence, showHints, showStatus, showTable } from "./felt.js";
import { toggle } from "./hand.js";
import { keepingFocus } from "./keys.js";
import { OPENED_ELSEWHERE, UNKNOWN_LINK, openConnection } from "./connection.js";
import { makePresses } from "./presses.js";
import { printed } from "./printed.js";
import { seating } from "./seating.js";

let update; // The latest message about the table.

const words = (text) => sentence(text, update ? optionsOf(update.view).wild_ranks : []);
const presses = makePresses((message) => send({ at: update?.at, ...message }), showNotice);

const handlers = {
  welcome({ names, sides }) {
    Object.assign(seating, { names, sides });
    $("alarm").hidden = true;
    $("log").replaceChildren();
  },
  rules({ rules }) {
    $("rules").replaceChildren(...printed(rules));
  },
  table(message) {
    const before = update;
    update = message;
    addToLog(update.log);
    keepingFocus(() => showTable(update, before));
    // A refusal outlasts the others' moves, so that it can be read, but not the turn that it was about.
    const { to_move, seat, phase } = update.view;
    if (update.at !== before?.at && (to_move === seat || phase.endsWith("over"))) showNotice("");
    presses.gotTable();
  },
  presence({ absent }) {
    if (update) keepingFocus(() => showPresence(Object.assign(update, { absent })));
  },
  hints({ hints }) {
    showHints(hints);
    presses.gotHints();
  },
  refused({ why }) {
    presses.gotRefusal();
    showNotice(why);
  },
};

function lost(code) {
  const why = {
    [UNKNOWN_LINK]: update ? "This table has ended: the server no longer has it." : "This link leads to no table.",
    [OPENED_ELSEWHERE]: "This seat is open in another window.",
  };
  $("alarm").hidden = false;
  $("alarm-text").textContent = why[code] ?? "The connection is lost. Connecting again…";
  $("again").hidden = code !== OPENED_ELSEWHERE;
  showStatus(update ? "Not connected" : "Queens", false);
  presses.lostConnection();
}

function addToLog(lines) {
  const log = $("log");
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  log.append(...lines.map((line) => make("p", {}, ...words(line))));
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
  if (lines.length) $("latest").replaceChildren(...words(lines.at(-1)));
}

function showNotice(notice) {
  $("notice").replaceChildren(...(notice ? words(notice) : []));
}

document.addEventListener("click", ({ target, detail }) => {
  const [button, card] = [target.closest("[data-press]"), target.closest("#hand .card")];
  if (button && detail < 2) presses.press(button); // A double click is one press.
  if (card) {
    toggle(card);
    showNotice(""); // It may have been about the selection.
    presses.askForHints();
  }
});
$("recall").onclick = () => $("last").showModal();
window.onhashchange = $("again").onclick = () => location.reload();

const send = openConnection(location.hash.slice(1), (message) => handlers[message.type](message), lost);
