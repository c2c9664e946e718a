// The form for options and house rules, built from the library's JSON Schema.
// Each control has the name that the library's errors use: `decks`, or `rules.win_by.margin`.
import { $, arrange, make, spaced } from "./dom.js";

const COMMONEST = [
  ...["players", "teams", "decks", "jokers_per_deck", "hand_size", "wild_ranks"],
  ...["take_top", "take_pile", "opening_points", "opening_sets", "target", "max_rounds"],
];
const controls = () => [...$("options").querySelectorAll("[name]")];
const firstUse = (name) => name.replace(/_\d+\b/, "");
const shelf = {}; // Each rule's schema, by its name.
const defaults = {}; // The default values of the rules' fields.

export function buildForm(schema) {
  const { rules, ...options } = schema.properties;
  // Card values are a table of their own, and are left to the typed lines.
  const offered = Object.keys(options).filter((name) => options[name].description && name !== "values");
  const fields = (names) => names.map((name) => field(name, options[name]));
  $("commonest").append(...fields(COMMONEST));
  $("others").append(...fields(offered.filter((name) => !COMMONEST.includes(name))));
  for (const rule of rules.items.anyOf) shelf[rule.properties.name.const] = rule;
}

// `path` is `rules.win_by`, or `rules.win_by_2` for a second use, as in a file.
function ruleBox(path) {
  const { description, properties } = shelf[firstUse(path).split(".")[1]];
  const parts = Object.entries(properties.fields.properties).map(([key, schema]) => {
    defaults[`${path}.${key}`] = schema.default;
    return field(`${path}.${key}`, schema);
  });
  const tick = field(path, { type: "boolean", description });
  return make("div", { id: path, className: "rule" }, tick, make("div", { className: "fields" }, ...parts));
}

function field(name, schema) {
  const help = inPlainWords([schema.description, whatToType(schema)].filter(Boolean).join(" "));
  const title = make("b", {}, spaced(name.split(".").at(-1)));
  return make("label", {}, title, Object.assign(control(schema), { name }), make("small", {}, help), make("em"));
}

function whatToType({ items }) {
  if (!items) return "";
  const examples = { Rank: "Ranks such as 3 10 Q", Card: "Cards such as 3H QS" };
  const what = examples[items.$ref?.split("/").at(-1)] ?? `Numbers from ${items.minimum} to ${items.maximum}`;
  return `${what}, with spaces between.`;
}

// The library writes names and values as a file or a program has them. This writes them as the form does.
export function inPlainWords(text) {
  const plain = spaced(text)
    .replace(/ with rules\..* in Python/, "")
    .replace(/, in the rule '[^']*',/, "")
    .replace(/=(?=')/g, " ")
    .replace(/(?<!\w)'([^']*)'/g, "“$1”")
    .replace(/\bNone\b/g, "empty")
    .replace(/[`[\]]/g, "");
  return plain.charAt(0).toUpperCase() + plain.slice(1);
}

function control(schema) {
  const { type, enum: choices, minimum, maximum } = schema.anyOf?.[0] ?? schema;
  if (choices) return make("select", {}, ...choices.map((value) => make("option", { value }, spaced(value))));
  if (type === "boolean") return make("input", { type: "checkbox" });
  if (type === "integer") return make("input", { type: "number", min: minimum, max: maximum });
  return make("input", { placeholder: "none", spellcheck: false });
}

// A control's value as it would be typed in a file, for the library to parse.
export function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.validity.badInput) return "?";
  return control.value.trim() || (control.type === "text" ? [] : "none");
}

// Converts the changes, which are keyed by control name, to the shape of a house-rules file.
export function asFile(changes) {
  const file = { rules: {} };
  for (const [name, value] of Object.entries(changes).sort()) {
    const [option, rule, key] = name.split(".");
    if (!rule) file[option] = value;
    else if (!key) file.rules[rule] = value;
    else if (file.rules[rule] !== false) file.rules[rule] = { ...file.rules[rule], [key]: value };
  }
  return file;
}

export function fillForm({ rules = [], ...options }, changes) {
  const given = { ...options };
  for (const { name, fields } of rules) {
    let path = `rules.${name}`;
    for (let use = 2; given[path] || changes[path] === false; use++) path = `rules.${name}_${use}`;
    given[path] = true;
    for (const key in fields) given[`${path}.${key}`] = fields[key];
  }
  // A rule is in play if a field of it is changed, even to a value that is refused.
  for (const name in changes) if (name.startsWith("rules.")) given[name.split(".", 2).join(".")] = true;
  const paths = new Set(Object.keys(shelf).map((name) => `rules.${name}`));
  for (const name in given) if (name.split(".").length === 2) paths.add(name);
  arrange($("shelf"), [...paths].sort().map((path) => $(path) ?? ruleBox(path)));
  for (const control of controls()) {
    const value = changes[control.name] ?? given[control.name] ?? defaults[control.name];
    control.parentNode.classList.toggle("changed", control.name in changes);
    if (control.type === "checkbox") control.checked = value;
    else if (control !== document.activeElement) control.value = [value ?? []].flat().join(" ").replace(/^none$/, "");
  }
}

// Shows each refusal beside its control, which may be far from the notice.
export function markFaults(name, why, changes, overruled = {}) {
  // An error does not say which use of a rule it is about, so the one changed last is taken.
  const atFault = Object.keys(changes).findLast((changed) => firstUse(changed) === name) ?? name;
  for (const control of controls()) {
    const isAtFault = control.name === atFault;
    control.ariaInvalid = isAtFault;
    control.parentNode.lastChild.textContent = isAtFault ? why : inPlainWords(overruled[control.name] ?? "");
    if (isAtFault) control.closest("details").open = true;
  }
}
