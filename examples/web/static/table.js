// Draws what the server sends and passes clicks back. No rule of the game is here.
import { card, sentence } from "./cards.js";
import { $, make } from "./dom.js";
import { openLine } from "./line.js";
import { addToLog, showRules, showSheet } from "./panels.js";

const WAITING = { draw: "to draw", play: "to lay or discard" };
const READING_TIME = 4000; // Milliseconds for which a refusal outlasts any move.

let names, sides, view, at;
let options; // Those of this round, which a house rule may have changed.
let selected = new Set(); // Places in the hand, as twins look alike.
let pressing = false; // A press is on its way.
let refusedAt = 0;

const send = openLine(location.hash.slice(1), { receive, lost, ping: () => ask() });
const ask = (more) => send({ at, cards: [...selected].map((place) => view.hand[place]), ...more });
const words = (text) => sentence(text, options?.wild_ranks ?? [], names ?? []);
const picture = (text, tag) => card(text, options.wild_ranks, tag);
const sideName = (side) => names.filter((_, seat) => sides[seat] === side).join(" & ");

function receive(message) {
  if (message.type === "welcome") {
    ({ names, sides } = message);
    $("alarm").hidden = true;
    $("log").replaceChildren();
    showRules(message.rules);
  } else if (message.type === "table") {
    const before = view;
    ({ view, at } = message);
    options = view.round_variant ?? view.variant;
    if (String(before?.hand) !== String(view.hand)) selected = new Set();
    pressing = false;
    addToLog(message.log.map(words));
    if (message.log.length) $("latest").replaceChildren(...words(message.log.at(-1)));
    showSheet(view, names, sides, sideName);
    showTable(before, message);
    forgetRefusal();
    ask();
  } else if (message.type === "hints") {
    showHints(message.hints);
  } else {
    pressing = false;
    refuse(message.why);
  }
}

function lost(why) {
  $("alarm").hidden = false;
  $("alarm-text").textContent = why ?? "The connection is lost. Connecting again…";
  $("again").hidden = !why?.includes("another window");
  if (!view) $("status").textContent = "Queens";
  if (pressing) refuse("Your last press may not have arrived. Look before you press again.");
  pressing = false;
}

function press(button) {
  if (pressing) return;
  pressing = ask({ press: button });
  refuse(pressing ? "" : "There is no connection, so that was not sent.");
}

function refuse(why) {
  $("notice").replaceChildren(...words(why));
  refusedAt = Date.now();
}

function forgetRefusal() {
  const shown = refusedAt;
  setTimeout(() => refusedAt === shown && refuse(""), shown + READING_TIME - Date.now());
}

function showTable(before, { ready, waiting }) {
  const focused = document.activeElement;
  const hadFocus = !before || $("felt").contains(focused);
  const inPlay = view.phase in WAITING;
  const mine = inPlay && view.to_move === view.seat;
  $("felt").dataset.state = inPlay ? "playing" : "scored";
  $("status").textContent = status(mine);
  $("status").className = mine ? "yours" : "";
  $("seats").replaceChildren(...names.map((name, seat) => seatTag(name, seat, inPlay)));
  showMiddle(before);
  const panels = view.sets.map((_, side) => sidePanel(side));
  $("own").replaceChildren(...panels.splice(sides[view.seat], 1));
  $("sides").replaceChildren(...panels, ...names.flatMap(knownCards));
  $("hand").replaceChildren(...view.hand.map(handCard));
  $("take").hidden = options.take_top === "never";
  $("pile-button").hidden = options.take_pile === "never";
  $("deal").textContent = view.is_over ? "Play again" : "Next round";
  if (ready.includes(view.seat)) {
    $("deal").textContent = `Waiting for ${waiting.map((seat) => names[seat]).join(", ")}`;
  }
  markScrolling();
  if (!hadFocus) return;
  const places = [focused, $(focused.id), inPlay ? $("card0") : $("deal")];
  places.find((node) => node?.offsetParent)?.focus({ preventScroll: true });
}

function status(mine) {
  const round = `Round ${view.round_number}`;
  const verb = view.winners.length > 1 ? "tied for" : "won";
  if (view.is_over) return `${view.winners.map(sideName).join(" and ")} ${verb} the match`;
  if (view.phase === "round_over") return `${round} is over`;
  return `${round}: ${mine ? "your turn" : names[view.to_move]} ${WAITING[view.phase]}`;
}

function showMiddle(before) {
  $("stock-size").textContent = `Stock: ${view.stock_size}`;
  $("stock").className = `card ${view.stock_size ? "back" : "gap"}`;
  $("pile-size").textContent = `Pile: ${view.pile.length}`;
  if (String(before?.pile) === String(view.pile)) return;
  const cards = view.pile.map((text) => picture(text));
  $("pile").replaceChildren(...(cards.length ? cards : [make("span", { className: "card gap" })]));
  $("pile").scrollLeft = $("pile").scrollWidth;
}

function seatTag(name, seat, inPlay) {
  const size = view.hand_sizes[seat];
  const notes = `${size} card${size === 1 ? "" : "s"}${seat === view.dealer ? ", dealer" : ""}`;
  const className = inPlay && seat === view.to_move ? "on-turn" : "";
  const label = make("b", {}, name, seat === view.seat ? " (you)" : "");
  return make("li", { className }, label, make("small", {}, notes));
}

function knownCards(_, seat) {
  if (seat === view.seat || !view.known[seat].length) return [];
  return make("p", { className: "known" }, ...words(`{${seat}} holds ${view.known[seat].join(" ")}`));
}

function sidePanel(side) {
  const own = side === sides[view.seat];
  const sets = view.sets[side].map(({ cards }, n) => {
    const node = make(own ? "button" : "span", { className: "fan" }, ...cards.map((c) => picture(c)));
    if (own) node.id = node.dataset.press = `set${n}`;
    return node;
  });
  const tip = make("small", {}, toOpen(side) || (own && sets.length ? "Click a set to lay on it" : ""));
  const score = make("em", {}, `${view.scores[side]}`);
  const heading = make("h2", {}, make("span", {}, sideName(side)), tip, score);
  return make("section", {}, heading, make("div", { className: "sets" }, ...sets));
}

function toOpen(side) {
  const { points, sets } = view.to_open?.[side] ?? {};
  const needs = [points && `${points} points`, sets && `${sets} set${sets > 1 ? "s" : ""}`];
  return view.phase in WAITING && (points || sets) ? `To open: ${needs.filter(Boolean).join(", ")}` : "";
}

function handCard(text, place) {
  const node = picture(text, "button");
  Object.assign(node, { id: `card${place}`, ariaPressed: selected.has(place) });
  node.onclick = () => {
    if (!selected.delete(place)) selected.add(place);
    node.ariaPressed = selected.has(place);
    ask();
  };
  return node;
}

function showHints(hints) {
  for (const button of document.querySelectorAll("[data-press]:not(#deal)")) {
    const why = hints[button.dataset.press];
    // Not `disabled`, so that it can still be reached and asked why.
    button.ariaDisabled = Boolean(why);
    button.title = why ?? "";
  }
}

// Phones hide their scroll bars, so an area with more below says so.
function markScrolling() {
  for (const area of document.querySelectorAll(".scrolls")) {
    area.classList.toggle("more", area.scrollHeight - area.scrollTop - area.clientHeight > 8);
  }
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-press]")?.dataset.press;
  if (button && detail < 2) press(button); // A double click is one press.
});

document.addEventListener("keydown", (event) => {
  if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const cards = [...$("hand").children];
  if (step && !event.target.closest("aside")) {
    cards.at((cards.indexOf(document.activeElement) + step) % cards.length)?.focus();
  }
  // Each button's key is its underlined letter.
  const letters = [...document.querySelectorAll(".buttons u")].filter((u) => u.offsetParent);
  if (!event.repeat) letters.find((u) => u.innerText.toLowerCase() === event.key.toLowerCase())?.click();
});

document.addEventListener("scroll", markScrolling, true);
window.onresize = markScrolling;
window.onhashchange = $("again").onclick = () => location.reload();
