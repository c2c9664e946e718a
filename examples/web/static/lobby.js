// The lobby: a way of playing, changes to it, and who sits where.
import { $, make, spaced } from "./dom.js";
import { asFile, buildForm, fillForm, inPlainWords, markFaults, valueOf } from "./form.js";
import { addTable, showTables } from "./opened.js";
import { printed } from "./printed.js";
import { RETRY_AFTER, request } from "./request.js";
import { keep, recall } from "./storage.js";

const KINDS = { person: "A person", easy: "Easy bot", club: "Club bot", strong: "Strong bot" };
const PASTED = "pasted"; // The way of playing that stands for a pasted file.
const WHOLE_FILE = /^[\s"']*base\b|"(base|kind)"\s*:/im; // It names its base, or is a saved variant.

// Nothing is lost by trying another way: each has its own changes and typed lines, and the seats are kept.
// `earlier` has the changes that were in the form when a file was pasted.
const draft = { way: "partnership", texts: {}, forms: {}, earlier: {}, names: [], kinds: [] };
// Each tab has its own draft. A new tab starts from the latest one.
Object.assign(draft, recall("draft", "sessionStorage") ?? recall("draft"));
const keepDraft = () => ["sessionStorage", "localStorage"].forEach((store) => keep("draft", draft, store));
const changes = () => (draft.forms[draft.way] ??= {});
const text = () => draft.texts[draft.way] ?? "";
const way = () => (draft.way === PASTED ? null : draft.way);
const choice = () => ({ way: way(), rules: text(), form: asFile(changes()) });

let latest; // The preview that was last asked for. Replies to earlier ones are dropped.
let refreshing;

function refresh() {
  keepDraft();
  $("way").value = draft.way;
  $("reset").hidden = !Object.keys(changes()).length;
  $("earlier").hidden = draft.way !== PASTED || !Object.keys(draft.earlier).length;
  $("earlier-names").textContent = Object.keys(draft.earlier).map((name) => spaced(name.split(".").at(-1))).join(", ");
  if ($("rules").value !== text()) $("rules").value = text();
  return (refreshing = showPreview());
}

// Returns whether the choice can be played.
async function showPreview() {
  const asked = (latest = Symbol());
  const reply = await request("preview", choice());
  // If the changes are invalid, the form still shows the unchanged way of playing.
  const shown = reply.why ? await request("preview", { way: way(), rules: way() ? "" : text() }) : reply;
  if (asked !== latest) return refreshing;
  // An error about typed lines keeps the names as they must be typed.
  const isAboutTheForm = reply.option in changes() || !$("rules").value.trim();
  const why = reply.why && isAboutTheForm ? inPlainWords(reply.why) : reply.why;
  $("notice").textContent = why ?? "";
  if (reply.isUnanswered || shown.isUnanswered) {
    setTimeout(() => asked === latest && refresh(), RETRY_AFTER);
    return false;
  }
  $("note").textContent = shown.note ?? "";
  $("cautions").replaceChildren(...(reply.cautions ?? []).map((caution) => make("p", {}, caution)));
  $("printed").replaceChildren(...printed(reply.printed ?? `# These rules cannot be played\n\n${why}`));
  if (shown.settings) fillForm(shown.settings, changes());
  markFaults(reply.option, why, changes(), shown.overruled);
  if (reply.sides || !$("seats").children.length) showSeats(shown.sides ?? []);
  return !why;
}

// A whole file is a way of playing of its own, and starts with no changes.
function startFile() {
  draft.earlier = { ...draft.earlier, ...draft.forms[PASTED], ...changes() };
  delete draft.texts[draft.way];
  draft.forms[PASTED] = {};
  draft.way = PASTED;
}

function showSeats(sides) {
  // Rows that stay are not moved, as somebody may be typing in one.
  const rows = $("seats").children;
  while (rows.length > sides.length) $("seats").lastChild.remove();
  while (rows.length < sides.length) $("seats").append(seatRow(rows.length));
  sides.forEach((side, seat) => (rows[seat].firstChild.textContent = `Side ${side + 1}`));
}

function seatRow(seat) {
  const options = Object.entries(KINDS).map(([value, label]) => make("option", { value }, label));
  const kind = make("select", { ariaLabel: `Who is in seat ${seat + 1}` }, ...options);
  kind.value = draft.kinds[seat] ??= seat ? "club" : "person";
  kind.oninput = () => (draft.kinds[seat] = kind.value);
  const name = make("input", { ariaLabel: `Name for seat ${seat + 1}` });
  name.value = draft.names[seat] ??= `Player ${seat + 1}`;
  name.oninput = () => (draft.names[seat] = name.value);
  return make("p", {}, make("span"), name, kind);
}

async function openTable() {
  if (!(await refreshing)) return; // The seats follow from the latest choice, and the notice has any fault.
  const count = $("seats").children.length;
  const [names, kinds] = [draft.names.slice(0, count), draft.kinds.slice(0, count)];
  const { why, isUnanswered, name, tokens } = await request("tables", { ...choice(), names, kinds });
  $("notice").textContent = why ?? "";
  if (isUnanswered) setTimeout(refresh, RETRY_AFTER); // That clears the notice once the server answers.
  if (tokens) addTable(name, tokens.flatMap((token, seat) => (token ? { name: names[seat], token } : [])));
}

$("way").onchange = () => {
  draft.way = $("way").value;
  refresh();
};
$("rules").oninput = ({ inputType, data }) => {
  const isPasted = inputType === "insertFromPaste" && WHOLE_FILE.test(data);
  if (isPasted || (way() && WHOLE_FILE.test($("rules").value))) startFile();
  draft.texts[draft.way] = $("rules").value;
  refresh();
};
$("options").oninput = ({ target }) => {
  if (!target.name) return;
  changes()[target.name] = valueOf(target);
  refresh();
};
$("reset").onclick = () => {
  delete draft.forms[draft.way];
  $("rules").focus();
  refresh();
};
$("restore").onclick = () => {
  [draft.forms[PASTED], draft.earlier] = [{ ...draft.earlier, ...changes() }, {}];
  $("rules").focus();
  refresh();
};
$("seats").oninput = () => ($("notice").textContent ? refresh() : keepDraft());
$("open").onclick = ({ detail }) => detail < 2; // A double click is one press.
$("setup").onsubmit = async (event) => {
  event.preventDefault();
  if ($("open").ariaBusy) return;
  Object.assign($("open"), { ariaBusy: true, textContent: "Opening…" });
  await openTable();
  Object.assign($("open"), { ariaBusy: null, textContent: "Open the table" });
};

async function start() {
  const [groups, options] = await Promise.all([request("ways"), request("options")]);
  $("notice").textContent = groups.why ?? options.why ?? "";
  if ($("notice").textContent) return setTimeout(start, RETRY_AFTER);
  for (const [label, ways] of Object.entries(groups)) {
    const entries = ways.map((value) => make("option", { value }, spaced(value)));
    $("way").append(make("optgroup", { label }, ...entries));
  }
  $("way").append(make("option", { value: PASTED }, "a pasted file"));
  buildForm(options);
  refresh();
}

showTables();
start();
