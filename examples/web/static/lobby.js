import { $, make } from "./dom.js";

const KINDS = { person: "A person", easy: "Easy bot", club: "Club bot", strong: "Strong bot" };
const TABLES_KEPT = 10;

// What was typed, and the tables that were opened, outlast a reload.
const recall = (key, otherwise) => JSON.parse(localStorage.getItem(`queens ${key}`)) ?? otherwise;
const keep = (key, value) => localStorage.setItem(`queens ${key}`, JSON.stringify(value));
// It remembers every seat that was ever filled in, however few there are now.
const draft = recall("draft", { way: "partnership", rules: "", names: [], kinds: [] });
const title = (way) => way.replaceAll("_", " ");

async function request(path, body) {
  try {
    const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
    const reply = await response.json();
    $("notice").textContent = reply.why ?? "";
    return response.ok ? reply : null;
  } catch {
    $("notice").textContent = "The server does not answer.";
    return null;
  }
}

function seatRow(seat) {
  const options = Object.entries(KINDS).map(([value, label]) => make("option", { value }, label));
  const kind = make("select", { ariaLabel: `Who is in seat ${seat + 1}` }, ...options);
  kind.value = draft.kinds[seat] ??= seat ? "club" : "person";
  kind.oninput = () => (draft.kinds[seat] = kind.value);
  const name = make("input", { ariaLabel: `Name for seat ${seat + 1}`, maxLength: 20 });
  name.value = draft.names[seat] ??= `Player ${seat + 1}`;
  name.oninput = () => (draft.names[seat] = name.value);
  return make("p", {}, make("span"), name, kind);
}

async function showSeats() {
  const { way, rules } = Object.assign(draft, { way: $("way").value, rules: $("rules").value });
  const reply = await request("seats", { way, rules });
  if (!reply || way !== draft.way || rules !== draft.rules) return;
  // Rows that stay are not moved, as somebody may be typing in one.
  const rows = $("seats").children;
  while (rows.length > reply.sides.length) $("seats").lastChild.remove();
  while (rows.length < reply.sides.length) $("seats").append(seatRow(rows.length));
  reply.sides.forEach((side, n) => (rows[n].firstChild.textContent = `Side ${side + 1}`));
}

function tableCard({ way, opened, people }) {
  const address = (token) => new URL(`table.html#${token}`, location).href;
  const heading = make("h2", {}, make("span", {}, title(way)), make("small", {}, opened));
  if (people.length === 1) {
    const play = make("a", { href: address(people[0].token), className: "button" }, "Play");
    return make("section", {}, heading, play);
  }
  const links = people.map(({ name, token }) =>
    make("li", {}, `${name}: `, make("a", { href: address(token), target: "_blank" }, address(token))),
  );
  const advice = "Send each person their own link. Whoever has a link can see and play that hand.";
  return make("section", {}, heading, make("p", {}, advice), make("ul", {}, ...links));
}

const showTables = () => $("tables").replaceChildren(...recall("tables", []).map(tableCard));

async function openTable() {
  const count = $("seats").children.length;
  const [names, kinds] = [draft.names.slice(0, count), draft.kinds.slice(0, count)];
  const reply = await request("tables", { ...draft, names, kinds });
  if (!reply) return;
  const people = reply.tokens.flatMap((token, seat) => (token ? { name: names[seat], token } : []));
  const table = { way: draft.way, opened: new Date().toLocaleString(), people };
  keep("tables", [table, ...recall("tables", [])].slice(0, TABLES_KEPT));
  showTables();
  $("tables").querySelector("a").focus();
}

$("way").onchange = $("rules").oninput = showSeats;
$("setup").oninput = $("setup").onchange = () => keep("draft", draft);
$("open").onclick = ({ detail }) => detail < 2; // A double click is one press.
$("setup").onsubmit = async (event) => {
  event.preventDefault();
  if ($("open").ariaBusy) return;
  $("open").ariaBusy = true;
  await openTable();
  $("open").ariaBusy = null;
};

showTables();
for (const [label, ways] of Object.entries((await request("ways")) ?? {})) {
  const options = ways.map((value) => make("option", { value }, title(value)));
  $("way").append(make("optgroup", { label }, ...options));
}
$("way").value = draft.way;
$("rules").value = draft.rules;
showSeats();
