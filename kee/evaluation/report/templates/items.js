const PAGE = 50;
const MOST_EVIDENCE = 6;

function marked(item) {
  const letters = [...item.text]; // offsets count characters, which JavaScript's own indexes do not
  const slice = (start, end) => letters.slice(start, end).join("");
  const parts = item.marks.flatMap((mark, number) => [
    slice(number ? item.marks[number - 1].end : 0, mark.start),
    html("mark", { class: mark.role === "choice" ? tint(mark.choice) : mark.role }, slice(mark.start, mark.end)),
  ]);
  return [...parts, slice(item.marks.at(-1)?.end ?? 0)];
}

function table(header, rows) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("div", { class: "scroll" },
    html("table", {}, html("thead", {}, row("th", header)), html("tbody", {}, rows.map((cells) => row("td", cells)))));
}

function choiceScores(item, labels) {
  const answer = item.answers[0].item.answer;
  const names = item.choices.map((choice, number) => [
    html("mark", { class: tint(number) }, choice),
    number === answer && html("b", { class: "right", title: "The right answer" }, " ✓"),
  ]);
  const rows = item.answers.map(({ item: said }, number) => [
    labels[number],
    ...said.scores.map((score, choice) => html("div", { class: tint(choice) },
      html("span", choice === said.prediction ? { class: `chosen ${said.correct ? "right" : "wrong"}` } : {}, score.toFixed(2)),
      html("span", { class: "bar" }, html("i", { style: `width:${100 * score}%` })))),
  ]);
  return [table(["", ...names], rows), answer === null && html("p", { class: "caption" }, "No candidate is right.")];
}

function pairScores(item, labels) {
  const rank = (value) => (value === null ? "" : `${Math.round(100 * value)}%`);
  const people = item.answers[0].item;
  const rows = item.answers.map(({ item: pair }, number) =>
    [labels[number], pair.cosine?.toFixed(2) ?? "not covered", rank(pair.cosine_rank)]);
  return [table(["", "score", "above this share of pairs"], [["people", String(people.score), rank(people.score_rank)], ...rows])];
}

function evidence(title, cited, item) {
  const shown = (cited ?? []).toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_EVIDENCE);
  const line = (one) => html("li", { title: item.choices[one.choice] },
    html("b", {}, html("mark", { class: tint(one.choice) }, (one.weight < 0 ? "" : "+") + one.weight.toFixed(2))),
    ` ${one.text} `, html("small", {}, one.source));
  return shown.length ? [html("h3", {}, title), html("ul", {}, shown.map(line))] : [];
}

function query(cypher) {
  const text = html("pre", {}, cypher);
  const copy = html("button", {}, "Copy");
  copy.onclick = () => {
    getSelection().selectAllChildren(text); // the clipboard API is missing on a page served without TLS
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  };
  return html("details", { class: "query" }, html("summary", {}, "Cypher for Neo4j Browser"), text, copy);
}

function open(details, item, labels) {
  const said = item.answers[0].item;
  const remarks = [...(said.flags ?? []), ...(item.unknown.length ? [`Not in the model: ${item.unknown.join(", ")}`] : [])];
  const paths = html("div", {}, html("h3", {}, "Paths in the graph"));
  details.append(html("div", { class: "body" },
    item.question && html("p", { class: "wide passage" }, marked(item)),
    item.cause && html("p", { class: "wide reason" }, item.reason),
    html("div", {},
      html("h3", {}, "Scores"),
      (item.choices.length ? choiceScores : pairScores)(item, labels),
      evidence("What moved the score", said.evidence, item),
      evidence("Related, but of no effect", said.related, item),
      remarks.map((remark) => html("p", { class: "caption" }, remark))),
    paths));
  const none = item.cues.length ? `None within two hops of ${item.cues.join(", ")}.` : "No deciding words were found.";
  filled(paths, {}, item.links.length
    ? [drawing(item.links, paths.clientWidth), html("p", { class: "caption" }, "Solid: a direct fact. Dashed: merely related."), query(item.cypher)]
    : [html("p", { class: "caption" }, none)]);
}

function row(item, labels) {
  const details = html("details", {}, html("summary", {},
    html("b", { class: item.cause ? "wrong" : "right", "aria-label": item.cause ? "wrong" : "right" }, item.cause ? "✗" : "✓"),
    html("span", { class: "id", title: item.id }, item.id),
    html("span", { class: "line" }, item.question ? [item.question, html("small", {}, ` ${item.scenario || item.text.slice(0, 80)}`)] : marked(item)),
    item.cause && html("span", { class: "chip wrong" }, item.cause)));
  details.addEventListener("toggle", () => open(details, item, labels), { once: true });
  return details;
}

function passes(item, { words, outcome, cause, kind, scenario }) {
  const [flip, other] = outcome.split(" ");
  const [mine, theirs] = [0, other].map((number) => item.answers[number]?.item.correct);
  const outcomes = { "": true, right: mine, wrong: !mine, gained: mine && !theirs, lost: !mine && theirs };
  const named = (wanted, own) => !wanted || wanted === (own || "other");
  item.searched ??= [item.id, item.text, item.question, item.scenario, item.choices, item.links.map((link) => link.path.nodes)]
    .flat(2).join(" ").toLowerCase();
  return outcomes[flip] && (!cause || cause === item.cause) && named(kind, item.kind) && named(scenario, item.scenario)
    && words.toLowerCase().split(/\s+/).every((word) => item.searched.includes(word));
}

function enliven(section) {
  const { labels, items } = JSON.parse(section.querySelector("script").textContent);
  const [form, list, more] = ["form", ".items", ".more"].map((selector) => section.querySelector(selector));
  let waiting = [];
  more.onclick = () => {
    list.append(...waiting.splice(0, list.childElementCount || PAGE).map((item) => row(item, labels)));
    more.hidden = !waiting.length;
  };
  form.oninput = () => {
    const wanted = Object.fromEntries(new FormData(form));
    waiting = items.filter((item) => passes(item, wanted));
    form.querySelector("output").textContent = `${waiting.length.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
    list.replaceChildren();
    more.onclick();
    if (!list.childElementCount) list.append(html("p", {}, "No item matches."));
  };
  // Some drivers of browsers choose an option without an input event.
  for (const select of form.querySelectorAll("select")) select.onchange = form.oninput;
  form.onsubmit = (event) => event.preventDefault();
  for (const button of section.querySelectorAll("[data-cause], [data-outcome]")) {
    button.onclick = () => {
      form.reset();
      for (const [name, value] of Object.entries(button.dataset)) form.elements[name].value = value;
      form.oninput();
      form.scrollIntoView();
    };
  }
  form.oninput();
}

const sections = document.querySelectorAll("section");
const tabs = document.querySelectorAll("nav button");
sections.forEach(enliven);
tabs.forEach((tab, chosen) => {
  tab.onclick = () => sections.forEach((section, number) => {
    section.hidden = number !== chosen;
    tabs[number].setAttribute("aria-pressed", number === chosen);
  });
});
