import { $, make } from "./dom.js";

const KINDS = { person: "A person", easy: "Easy bot", club: "Club bot", strong: "Strong bot" };

async function post(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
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
  kind.value = seat ? "club" : "person";
  const name = make("input", { value: `Player ${seat + 1}`, maxLength: 20, required: true });
  name.ariaLabel = `Name for seat ${seat + 1}`;
  return make("p", {}, make("span"), name, kind);
}

async function showSeats() {
  const rules = $("rules").value;
  const reply = await post("seats", { rules });
  if (!reply || rules !== $("rules").value) return;
  const rows = reply.sides.map((_, n) => $("seats").children[n] ?? seatRow(n));
  rows.forEach((row, n) => (row.firstChild.textContent = `Side ${reply.sides[n] + 1}`));
  $("seats").replaceChildren(...rows);
}

$("preset").onchange = () => {
  $("rules").value = `base = "${$("preset").value}"`;
  showSeats();
};
$("rules").oninput = showSeats;
$("setup").onsubmit = async (event) => {
  event.preventDefault();
  const values = (tag) => [...$("seats").querySelectorAll(tag)].map((field) => field.value);
  const names = values("input");
  const reply = await post("tables", { rules: $("rules").value, names, kinds: values("select") });
  reply?.tokens.forEach((token, seat) => {
    if (!token) return;
    const href = new URL(`table.html#${token}`, location).href;
    $("links").append(
      make("li", {}, `${names[seat]}: `, make("a", { href, target: "_blank" }, href)),
    );
    $("setup").hidden = true;
    $("opened").hidden = false;
  });
};
showSeats();
