// Users' text only ever enters the page as text nodes and attribute values.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter((child) => child));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const tint = (choice) => `tint-${choice % 3}`;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

const LANE = 58;
const NODE_HEIGHT = 24;
const LETTER = 7;

// The steps from the two words to their own senses are left to the query, which leaves one step or two.
function essential(path) {
  const first = path.steps[0].relation === "Sense" ? 1 : 0;
  const last = path.steps.length - (path.steps.at(-1).relation === "Sense" ? 1 : 0);
  const [from, to] = first < last ? [first, last] : [0, path.steps.length];
  return { steps: path.steps.slice(from, to), middle: to - from > 1 ? path.nodes[from + 1] : null };
}

function graphNode(name, kind, room, x, y, anchor) {
  const plain = [...name.replace(/^wn\w*:/, "")];
  const letters = Math.floor((room - 12) / LETTER);
  const label = plain.length > letters ? [...plain.slice(0, letters - 1), "…"] : plain;
  const width = label.length * LETTER + 14;
  const left = x - anchor * width;
  const shape = svg("g", { class: `node ${kind}` },
    svg("title", {}, name),
    svg("rect", { x: left, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", { x: left + width / 2, y: y + 4, "text-anchor": "middle" }, label.join("")));
  return { shape, left, right: left + width, y };
}

function curve([x, y], [toX, toY]) {
  const half = (x + toX) / 2;
  return `M${x} ${y}C${half} ${y} ${half} ${toY} ${toX} ${toY}`;
}

function arrowhead([x, y], forward) {
  return svg("path", { class: "head", d: `M${x} ${y}l${forward ? -8 : 8} -4v8z` });
}

function lane(link, y, from, to, width) {
  const { steps, middle } = essential(link.path);
  const via = middle ? graphNode(middle, "", width * 0.3, width / 2, y, 0.5) : { left: width / 2, right: width / 2 };
  const reach = middle ? 0 : Math.min(50, width * 0.1);
  const ends = [[from.right, from.y], [via.left - reach, y], [via.right + reach, y], [to.left, to.y]];
  const line = curve(ends[0], ends[1]) + (middle ? "" : `H${ends[2][0]}`) + curve(ends[2], ends[3]);
  // A head stands beside the path's own lane, where no other path's does.
  const heads = middle
    ? steps.map((step, n) => arrowhead([ends[n + 1][0] + (step.forward === (n === 1) ? (n ? 11 : -11) : 0), y], step.forward))
    : [arrowhead(ends[steps[0].forward ? 2 : 1], steps[0].forward)];
  const sources = [...new Set(steps.map((step) => step.kb))].join(", ");
  const cosine = link.cosine === null ? "" : ` · cos ${link.cosine.toFixed(2)}`;
  const label = (text, kind, offset) => svg("text", { class: kind, x: width / 2, y: y + offset, "text-anchor": "middle" }, text);
  const facts = link.path.steps.map((step) => `${step.head} ${step.relation} ${step.tail} (${step.weight.toPrecision(2)})`);
  return [
    svg("g", { class: `path ${tint(link.choice)} ${link.direct ? "direct" : "indirect"}` },
      svg("title", {}, facts.join("\n")),
      svg("path", { class: "edge", d: line }),
      heads,
      label(steps.map((step) => step.relation).join(" · "), "relation", middle ? -16 : -7),
      link.direct && label(sources + cosine, "", middle ? 23 : 15)),
    via.shape,
  ];
}

// Deciding words on the left, the choices' words on the right, and a lane for each path between them.
function drawing(unordered, width) {
  const links = unordered.toSorted((a, b) => a.choice - b.choice || a.word.localeCompare(b.word) || a.cue.localeCompare(b.cue));
  const height = links.length * LANE + 4;
  const laneAt = (number) => (number + 0.5) * LANE + 4;
  const among = (test) => mean(links.flatMap((link, number) => (test(link) ? [laneAt(number)] : [])));
  const room = width * 0.27;

  const wanted = (cue) => among((link) => link.cue === cue);
  const cues = [...new Set(links.map((link) => link.cue))].sort((a, b) => wanted(a) - wanted(b));
  const spread = (number) => ((number + 0.5) * links.length * LANE) / cues.length + 4;
  const starts = new Map(cues.map((cue, number) => [cue, graphNode(cue, "tint-cue", room, 1, spread(number), 0)]));

  const key = (link) => `${link.choice} ${link.word}`;
  const ends = new Map(links.map((link) =>
    [key(link), graphNode(link.word, tint(link.choice), room, width - 1, among((other) => key(other) === key(link)), 1)]));

  return svg("svg", { class: "drawing", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Paths in the graph" },
    links.flatMap((link, number) => lane(link, laneAt(number), starts.get(link.cue), ends.get(key(link)), width)),
    [...starts.values(), ...ends.values()].map((node) => node.shape));
}
