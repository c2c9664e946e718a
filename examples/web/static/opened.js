// The tables that this browser has opened, with their links.
import { $, make, spaced } from "./dom.js";
import { request } from "./request.js";
import { keep, recall } from "./storage.js";

const TABLES_KEPT = 10;
const tables = () => recall("tables") ?? [];
const keyOf = (table) => table.people[0].token;
let ended = [];

export function addTable(way, people) {
  keep("tables", [{ way, opened: new Date().toLocaleString(), people }, ...tables()].slice(0, TABLES_KEPT));
  draw();
  $("tables").querySelector("a").focus();
}

export async function showTables() {
  draw();
  ended = (await request("ended", { tokens: tables().map(keyOf) })).ended ?? [];
  if (ended.length) draw();
}

function draw() {
  $("tables").replaceChildren(...tables().map(tableCard));
}

function tableCard(table) {
  const hasEnded = ended.includes(keyOf(table));
  const remove = make("button", { className: "plain" }, "Remove");
  remove.onclick = () => {
    if (!hasEnded && !confirm("This is the only list of that table's links. Remove it?")) return;
    keep("tables", tables().filter((other) => keyOf(other) !== keyOf(table)));
    draw();
  };
  const heading = make("header", {}, make("h2", {}, spaced(table.way)), make("small", {}, table.opened), remove);
  return make("section", {}, heading, ...(hasEnded ? ["This table has ended."] : links(table.people)));
}

function links(people) {
  const address = (token) => new URL(`table.html#${token}`, location).href;
  if (people.length === 1) return [make("a", { href: address(people[0].token), className: "button" }, "Play")];
  const items = people.map(({ name, token }) =>
    make("li", {}, `${name}: `, make("a", { href: address(token), target: "_blank" }, address(token))),
  );
  const advice = "Send each person their own link. Whoever has a link can see and play that hand.";
  return [make("p", {}, advice), make("ul", {}, ...items)];
}
