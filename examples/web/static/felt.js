// Draws the table from the server's updates. No rule of the game is here.
import { card, sentence } from "./cards.js";
import { $, counted, make } from "./dom.js";
import { showHand } from "./hand.js";
import { headline, showNextStep, showResults } from "./results.js";
import { seating } from "./seating.js";
import { showSets } from "./sets.js";

const WAITING = { draw: "to draw", play: "to lay or discard" };

// This round's options, which a house rule may have changed.
export const optionsOf = (view) => view.round_variant ?? view.variant;

const showTopCard = () => ($("pile").scrollLeft = $("pile").scrollWidth);
const mustPass = (view) => view.legal_moves[0] === "pass";

export function showTable(update, before) {
  const { view } = update;
  const { wild_ranks, aside_cards = [], take_top, take_pile } = optionsOf(view);
  const { pile } = update.standing[seating.sides[view.seat]];
  const isNewDeal = view.round_number !== before?.view.round_number || update.at < before.at;
  $("felt").dataset.state = view.phase in WAITING ? "playing" : "scored";
  $("take").hidden = take_top === "never";
  $("pile-button").hidden = take_pile === "never";
  $("pass").hidden = !mustPass(view);
  $("wilds").replaceChildren(...wild_ranks.map((rank) => make("b", { className: "chip wild" }, rank)));
  if (!wild_ranks.length) $("wilds").append("none");
  $("stock-size").textContent = `Stock: ${view.stock_size}`;
  $("stock").className = `card ${view.stock_size ? "back" : "gap"}`;
  if (isNewDeal || String(before.view.pile) !== String(view.pile)) showPile(view.pile, wild_ranks, aside_cards);
  const mark = (pile.is_frozen && "frozen") || (pile.is_stopped && view.pile.length && "stopped") || "";
  Object.assign($("pile-mark"), { textContent: mark, title: pile.text });
  const isTakenBack = update.at === before?.at && update.tried < before.tried;
  showHand(view, wild_ranks, { spent: update.spent, isNewDeal, isTakenBack });
  showSets(update, wild_ranks);
  showResults(update);
  const isToDraw = view.phase === "draw" && view.to_move === view.seat;
  const barred = update.barred || (mark && isToDraw ? pile.text : "");
  $("barred").replaceChildren(...(barred ? sentence(barred, wild_ranks) : []));
  showPresence(update);
  markScrolling();
}

// Draws everything that depends on who is connected.
export function showPresence(update) {
  const { view, absent } = update;
  const mover = view.phase in WAITING ? view.to_move : null;
  const tags = seating.names.map((name, seat) => {
    const label = make("b", {}, name, seat === view.seat ? make("span", {}, " (you)") : "");
    const hasFeet = optionsOf(view).foot_size && mover !== null;
    const foot = hasFeet && (view.foot_sizes[seat] ? `foot ${view.foot_sizes[seat]}` : "in foot");
    const notes = [counted(view.hand_sizes[seat], "card"), foot, seat === view.dealer && "dealer"];
    const note = make("small", {}, ...notes.filter(Boolean).map((text) => make("span", {}, text)));
    if (seat in absent) note.append(make("span", { className: "absent" }, absent[seat]));
    return make("li", { className: seat === mover ? "on-turn" : "" }, label, note);
  });
  $("seats").replaceChildren(...tags);
  showStatus(status(view, mover, absent), mover === view.seat);
  showNextStep(view, update);
}

export function showStatus(text, isYours) {
  if ($("status").textContent !== text) $("status").textContent = text; // A screen reader reads each change.
  $("status").className = isYours ? "yours" : "";
}

function status(view, mover, absent) {
  if (mover === null) return headline(view);
  if (mustPass(view)) return `Round ${view.round_number}: the house rules leave you no move`;
  const who = mover === view.seat ? "your turn" : seating.names[mover];
  return `Round ${view.round_number}: ${who} ${WAITING[view.phase]}${mover in absent ? ` (${absent[mover]})` : ""}`;
}

function showPile(pile, wildRanks, asideCards) {
  const cards = pile.map((text) => card(text, wildRanks));
  for (const node of cards) node.classList.toggle("to-aside", asideCards.includes(node.dataset.card));
  $("pile-size").textContent = `Pile: ${pile.length}`;
  $("pile").replaceChildren(...(cards.length ? cards : [make("span", { className: "card gap" })]));
  showTopCard();
}

export function showHints(hints) {
  for (const button of document.querySelectorAll("[data-press]:not(#next *, #back)")) {
    const { why, ends_round } = hints[button.dataset.press] ?? {};
    // Not `disabled`, so that the button can still be focused, and pressed to learn why.
    button.ariaDisabled = Boolean(why);
    button.title = why ?? (ends_round ? "This ends the round." : "");
    button.classList.toggle("ends-round", Boolean(ends_round));
  }
}

// Phones hide their scroll bars, so mark each area that has more to scroll to.
function markScrolling() {
  for (const area of document.querySelectorAll(".scrolls")) {
    area.classList.toggle("more", area.scrollHeight - area.scrollTop - area.clientHeight > 8);
  }
  $("pile-more").hidden = $("pile").scrollWidth <= $("pile").clientWidth;
}

document.addEventListener("scroll", markScrolling, true);
window.addEventListener("resize", markScrolling);
new ResizeObserver(showTopCard).observe($("pile"));
