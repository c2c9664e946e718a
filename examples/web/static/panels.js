// The panels beside the table: the log, the score sheet and the rules.
import { $, make } from "./dom.js";

export function addToLog(lines) {
  const log = $("log");
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  log.append(...lines.map((line) => make("p", {}, ...line)));
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}

export function showSheet(view, names, sides, sideName) {
  const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, `${cell}`)));
  const totals = view.scores.map(() => 0);
  const rows = view.rounds.flatMap(({ went_out, sides: lines }, round) =>
    lines.map(({ sets, held, total }, side) => {
      const out = went_out === null ? "nobody" : sides[went_out] === side ? names[went_out] : "";
      const figures = [sets, -held, total - sets + held, total, (totals[side] += total)];
      return row("td", [side ? "" : round + 1, sideName(side), ...figures, out]);
    }),
  );
  const heads = ["#", "Side", "Sets", "Held", "Bonus", "Score", "Total", "Out"];
  if ($("sheet").rows.length === rows.length + 1) return;
  $("sheet").replaceChildren(row("th", heads), ...rows);
  $("scores").open ||= rows.length > 0;
  $("sheet").parentNode.scrollTop = $("sheet").offsetHeight;
}

export function showRules(markdown) {
  const blocks = markdown.split(/\n(?=[-#\n])/).filter((block) => block.trim());
  const words = (block) => block.replace(/^\s*(#+|-) /, "").replace(/\\(.)/g, "$1");
  $("rules").replaceChildren(
    ...blocks.map((block) => make(block.trim()[0] === "#" ? "h3" : "p", {}, words(block))),
  );
}
