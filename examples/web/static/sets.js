// Each side's sets, score and cards laid aside, and what it needs to open and to go out.
import { card, sentence } from "./cards.js";
import { $, arrange, counted, make } from "./dom.js";
import { seating, sideName } from "./seating.js";

const MOST_FANS = 9; // A side with more sets than this has them all squared up.

export function showSets({ view, standing, tried, barred }, wildRanks) {
  const own = seating.sides[view.seat];
  const heading = (side) => [make("span", {}, sideName(side)), make("em", {}, `${view.scores[side]}`)];
  const pictures = (side, place) => {
    const set = view.sets[side][place];
    const words = [standing[side].book_kind[place], standing[side].is_closed[place] && "closed"].filter(Boolean);
    if (words.length || view.sets[side].length > MOST_FANS) return [stack(set, words)];
    return set.cards.map((text) => card(text, wildRanks));
  };
  const fan = (side, place) => make("span", { className: "fan" }, ...pictures(side, place));
  const aside = (side) => (view.aside?.[side].length ? [asideStack(view.aside[side], wildRanks)] : []);

  const ownSets = view.sets[own].map(({ rank }, place) => {
    if (standing[own].is_closed[place]) return fan(own, place);
    // A set keeps its button, and so the focus, when other sets are inserted before it.
    const node = [...$("own-sets").children].find((button) => button.value === `${rank}`);
    const button = node ?? make("button", { className: "fan", value: `${rank}` });
    button.id = button.dataset.press = `set${place}`;
    button.replaceChildren(...pictures(own, place));
    return button;
  });
  arrange($("own-sets"), [...ownSets, ...aside(own)]);
  $("own-heading").replaceChildren(...heading(own));
  const isEnough = tried && !barred; // Going out may excuse the rest of the opening.
  const opening = isEnough ? "" : toOpen(standing[own], view.sets[own]);
  $("own-tip").replaceChildren(opening || toGoOut(standing[own]) || make("small", {}, "Click a set to lay on it"));
  $("to-go-out").textContent = standing[own].to_go_out?.text ?? "";
  $("trying").hidden = !tried;
  $("tried-so-far").textContent = isEnough ? "Enough to open." : "Lay more.";

  const others = view.sets.flatMap((sets, side) => {
    if (side === own) return [];
    const laid = make("div", { className: "sets" }, ...sets.map((_, place) => fan(side, place)), ...aside(side));
    const needs = toOpen(standing[side], sets) || toGoOut(standing[side]);
    const tip = make("p", { className: "tip", title: standing[side].to_go_out?.text ?? "" }, needs);
    return make("section", {}, make("h2", {}, ...heading(side)), tip, laid);
  });
  const known = view.known.flatMap((cards, seat) => {
    if (seat === view.seat || !cards.length) return [];
    return make("p", { className: "known" }, ...sentence(`{${seat}} holds ${cards.join(" ")}`, wildRanks));
  });
  $("sides").replaceChildren(...others, ...known);
}

// A set that is squared up, as a book is on a real table.
function stack({ rank, cards }, labels) {
  const wilds = cards.filter((text) => text !== rank && text.slice(0, -1) !== rank).length;
  const words = rank && wilds && !labels.includes("closed") ? [...labels, `${wilds} wild`] : labels;
  const top = make("span", {}, make("b", {}, rank ?? "★"), `×${cards.length}`);
  const lines = words.map((word) => make("span", {}, word));
  return make("span", { className: `stack ${labels.join(" ")}`, title: cards.join(" ") }, top, ...lines);
}

function asideStack(cards, wildRanks) {
  const counts = [...new Set(cards)].map((text) => `${text}×${cards.filter((other) => other === text).length}`);
  return make("span", { className: "aside" }, make("small", {}, "Aside "), ...sentence(counts.join(" "), wildRanks));
}

const toGoOut = ({ to_go_out }) => (to_go_out?.books ? `To go out: ${counted(to_go_out.books, "book")}` : "");

function toOpen({ to_open: { points, sets } }, laid) {
  const more = laid.length ? "more " : "";
  const parts = [];
  if (points) parts.push(counted(points, `${more}point`));
  if (sets > 1 || (sets && !points)) parts.push(counted(sets, `${more}set`));
  return parts.length ? `To open: ${parts.join(", ")}` : "";
}
