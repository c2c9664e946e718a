// Draws what the server sends and passes clicks back. No rule of the game is here.
import { $, make } from "./dom.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const WAITING = { draw: "to draw", play: "to lay or discard", round_over: "to deal" };
const FINAL = {
  4404: "This link leads to no table.",
  4409: "This seat is open in another window.",
};

let socket, names, sides, view, at;
let selected = new Set(); // Places in the hand, as twins look alike.
let hints = {};

function connect() {
  socket = new WebSocket(
    new URL(`play/${location.hash.slice(1)}`, location).href.replace("http", "ws"),
  );
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    $("status").textContent = FINAL[code] ?? "Connecting again…";
    if (!FINAL[code]) setTimeout(connect, 2000);
  };
}

function send(message = {}) {
  const cards = [...selected].map((place) => view.hand[place]);
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ at, cards, ...message }));
}

function receive(message) {
  if (message.type === "welcome") {
    ({ names, sides } = message);
    $("log").replaceChildren();
    showRules(message.rules);
  } else if (message.type === "table") {
    if (String(view?.hand) !== String(message.view.hand)) selected = new Set();
    ({ view, at } = message);
    $("log").append(...message.log.map((line) => make("p", {}, line)));
    $("log").scrollTop = $("log").scrollHeight;
    $("sheet").textContent = message.sheet;
    $("notice").textContent = message.log.at(-1) ?? "";
    if (isScored()) $("scores").open = true;
    showTable();
    send();
  } else if (message.type === "hints") {
    hints = message.hints;
    showHints();
  } else {
    $("notice").textContent = message.why;
  }
}

const isScored = () => view.phase === "round_over" || view.is_over;
const sideName = (side) => names.filter((_, seat) => sides[seat] === side).join(" & ");

function card(text, tag = "span") {
  const [rank, suit] = text === "JK" ? [text, ""] : [text.slice(0, -1), text.at(-1)];
  const [pip, suitName] = SUITS[suit] ?? ["★"];
  const sign = `${pip}\ufe0e`; // The selector keeps phones from drawing an emoji.
  const wild = view.variant.wild_ranks.includes(rank) ? " wild" : "";
  const node = make(
    tag,
    { className: `card suit${suit}${wild}` },
    make("b", {}, rank),
    make("i", {}, sign),
  );
  node.ariaLabel = (suit ? `${rank} of ${suitName}` : "joker") + wild;
  Object.assign(node.dataset, { card: text, sign });
  if (tag === "span") node.role = "img";
  return node;
}

const fan = (cards, tag = "span") =>
  make(tag, { className: "fan small" }, ...cards.map((text) => card(text)));

function showTable() {
  const focused = document.activeElement.id;
  const mine = view.to_move === view.seat;
  $("status").textContent = view.is_over
    ? `${view.winners.map(sideName).join(" and ")} ${view.winners[1] === undefined ? "won" : "tied for"} the match`
    : `Round ${view.round_number}: ${mine ? "your turn" : names[view.to_move]} ${WAITING[view.phase]}`;
  $("status").className = mine ? "yours" : "";
  $("seats").replaceChildren(...names.map(seatTag));
  $("stock-size").textContent = `Stock: ${view.stock_size}`;
  $("stock").className = `card ${view.stock_size ? "back" : "gap"}`;
  $("pile-size").textContent = `Pile: ${view.pile.length}`;
  $("pile").replaceChildren(make("span", { className: "card gap" }));
  if (view.pile.length) $("pile").replaceChildren(...view.pile.map((text) => card(text)));
  $("pile").scrollLeft = $("pile").scrollWidth;
  const own = sides[view.seat];
  // The player's own side comes last, next to the hand.
  $("sides").replaceChildren(
    ...view.sets.map((_, n) => sidePanel((own + 1 + n) % view.sets.length, own)),
  );
  $("hand").replaceChildren(...view.hand.map(handCard));
  if (focused) ($(focused) ?? $("card0"))?.focus();
}

function seatTag(name, seat) {
  const size = view.hand_sizes[seat];
  const notes = `${size} card${size === 1 ? "" : "s"}${seat === view.dealer ? ", dealer" : ""}`;
  const className = seat === view.to_move && !view.is_over ? "on-turn" : "";
  const label = make("b", {}, name, seat === view.seat ? " (you)" : "");
  return make(
    "li",
    { className },
    label,
    make("small", {}, notes),
    seat === view.seat ? "" : fan(view.known[seat]),
  );
}

function sidePanel(side, own) {
  const sets = view.sets[side].map((set, n) => {
    const node = fan(set.cards, side === own ? "button" : "span");
    if (side === own) node.id = node.dataset.press = `set${n}`;
    return node;
  });
  const heading = make(
    "h2",
    {},
    make("span", {}, sideName(side)),
    make("em", {}, `${view.scores[side]}`),
  );
  return make("section", {}, heading, make("div", { className: "sets" }, ...sets));
}

function handCard(text, place) {
  const node = Object.assign(card(text, "button"), {
    id: `card${place}`,
    ariaPressed: selected.has(place),
  });
  node.onclick = () => {
    if (!selected.delete(place)) selected.add(place);
    node.ariaPressed = selected.has(place);
    send();
  };
  return node;
}

function showHints() {
  for (const button of document.querySelectorAll("[data-press]")) {
    const why = hints[button.dataset.press];
    // Not `disabled`, so that it can still be reached and asked why.
    button.ariaDisabled = Boolean(why);
    button.title = why ?? "";
  }
}

function showRules(markdown) {
  const blocks = markdown.replaceAll("\n  ", " ").split(/\n+/).slice(1);
  $("rules").replaceChildren(
    ...blocks.map((line) => make(line[0] === "#" ? "h3" : "p", {}, line.replace(/^\S+ /, ""))),
  );
}

document.addEventListener("click", ({ target }) => {
  const press = target.closest("[data-press]")?.dataset.press;
  if (press) send({ press });
});

document.addEventListener("keydown", (event) => {
  if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const cards = [...$("hand").children];
  if (step && !event.target.closest("aside")) {
    cards.at((cards.indexOf(document.activeElement) + step) % cards.length)?.focus();
  }
  // Each button's key is its underlined letter.
  const letters = [...document.querySelectorAll(".buttons u")];
  letters.find((u) => u.textContent.toLowerCase() === event.key.toLowerCase())?.click();
});

window.onhashchange = () => location.reload();
connect();
