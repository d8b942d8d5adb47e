// Shows what page.py worked out. Only the rows in view exist as elements, so size costs little.
"use strict";
const ROW_HEIGHT = 28, INDENT = 20, MOST_INDENTS = 12;
const FATES = { k: "kept", p: "pruned", r: "replaced", g: "gone" };
const VERDICTS = {
  kept: "Kept.",
  pruned: "Pruned to a leaf.",
  replaced: "Replaced by its largest branch, which takes all its cases.",
  gone: "Cut off with a test above it.",
};
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

const children = data.parents.map(() => []), depth = [0];
for (let node = 1; node < children.length; node++) {
  if (data.nodes[node]) children[data.parents[node]].push(node); // The others are withheld.
  depth[node] = depth[data.parents[node]] + 1;
}
const unfolded = depth.map((level) => level < data.openLevels);
let method, selected = 0, listed = [];

const fate = (node) => FATES[method.fates[node]];
const facts = (node) => method.changed[node] ?? data.nodes[node];
const branches = (node) =>
  children[node].filter((child) => $("show-cut").checked || fate(child) !== "gone");

// Strings become text nodes, never markup.
function make(tag, properties, ...content) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...content);
  return element;
}
const span = (className, ...content) => make("span", { className }, ...content);
const table = (rows) =>
  make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((c) => make("td", {}, c)))));

function className(k) {
  const swatch = make("i", { className: "swatch", style: `background: ${data.colours[k]}` });
  return span("class", swatch, data.classes[k]);
}

function row(node, indents) {
  const { branch, label, counts, rate, classes } = facts(node), itsFate = fate(node);
  const bars = classes.map(([k, , share]) =>
    make("i", { style: `width: ${share}; background: ${data.colours[k]}` }));
  return make(
    "div",
    {
      id: `node-${node}`, className: `row ${itsFate}`, role: "treeitem", title: branch,
      ariaLevel: depth[node] + 1, ariaSelected: node === selected,
      ariaExpanded: branches(node).length ? unfolded[node] : null,
      onclick: (event) => select(node, event.target.matches(".toggle") !== unfolded[node]),
    },
    make("span", { className: "indent", style: `width: ${indents * INDENT}px` }),
    span("toggle"),
    span("branch", branch),
    itsFate === "pruned" || !children[node].length ? className(label) : "",
    itsFate === "pruned" || itsFate === "replaced" ? span("verdict", itsFate) : "",
    span("rate", rate),
    span("counts", counts),
    span("histogram", ...bars),
  );
}

function drawRows() {
  const first = Math.floor($("tree").scrollTop / ROW_HEIGHT);
  const nodes = listed.slice(first, first + Math.ceil($("tree").clientHeight / ROW_HEIGHT) + 1);
  // Far down a deep tree, the margin that all these rows share is left out.
  const margin = Math.max(0, Math.min(...nodes.map((node) => depth[node])) - MOST_INDENTS);
  $("rows").style.paddingTop = `${first * ROW_HEIGHT}px`;
  $("rows").replaceChildren(...nodes.map((node) => row(node, depth[node] - margin)));
}

function drawInspector() {
  const { label, counts, classes, note } = facts(selected), path = [];
  for (let node = selected; node; node = data.parents[node]) path.push(facts(node).branch);
  $("inspector").replaceChildren(
    make("h2", {}, `Node ${selected}`),
    make("ol", {}, ...path.reverse().map((branch) => make("li", {}, branch))),
    make("p", {}, note),
    make("h3", {}, "Training cases"),
    make("p", {}, "As a leaf: ", className(label), ` (${counts})`),
    table(classes.map(([k, cases, share]) => [className(k), cases, share])),
    make("h3", {}, "Pruning"),
    make("p", {}, VERDICTS[fate(selected)]),
    table(method.figures[selected] ?? []),
  );
}

function draw() {
  listed = [];
  for (const stack = [0]; stack.length; ) {
    const node = stack.pop();
    listed.push(node);
    if (unfolded[node]) for (const child of branches(node).reverse()) stack.push(child);
  }
  const shown = new Set(listed);
  while (!shown.has(selected)) selected = data.parents[selected];
  $("rows").style.cssText = `height: ${listed.length * ROW_HEIGHT}px`;
  $("tree").setAttribute("aria-activedescendant", `node-${selected}`);
  drawRows();
  drawInspector();
}

function select(node, unfold = unfolded[node]) {
  selected = node;
  unfolded[node] = unfold;
  draw();
}

function show(chosen) {
  method = chosen;
  buttons.forEach((button, i) => (button.ariaPressed = data.methods[i] === method));
  $("summary").textContent = method.summary;
  $("about").textContent = method.about.replace(/(?<!\n)\n(?!\n)/g, " ");
  draw();
}

function showStep(step) {
  const { about, steps, cutAt, figures } = data.path;
  const isCut = (node) => children[node].length && cutAt[node] <= step;
  const fates = data.parents.map((up, node) => (node && isCut(up) ? "g" : isCut(node) ? "p" : "k"));
  show({ about, summary: steps[step], fates, figures, changed: {} });
}

function unfoldTo(levels) {
  depth.forEach((level, node) => (unfolded[node] = level < levels));
  draw();
}

function onKey(event) {
  const at = listed.indexOf(selected), isOpen = unfolded[selected] && branches(selected).length;
  const move = {
    ArrowUp: () => select(listed[at - 1] ?? selected),
    ArrowDown: () => select(listed[at + 1] ?? selected),
    ArrowLeft: () => (isOpen ? select(selected, false) : select(data.parents[selected])),
    ArrowRight: () => (isOpen ? select(listed[at + 1]) : select(selected, true)),
  }[event.key];
  if (!move) return;
  event.preventDefault();
  move();
  const tree = $("tree"), top = listed.indexOf(selected) * ROW_HEIGHT;
  tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + ROW_HEIGHT - tree.clientHeight));
}

const buttons = data.methods.map((m) => make("button", { onclick: () => show(m) }, m.name));
$("methods").append(...buttons);
$("legend").append(...data.classes.map((_, k) => className(k)));
$("alpha").max = data.path.steps.length - 1;
$("alpha").oninput = $("alpha").onclick = () => showStep($("alpha").valueAsNumber);
$("show-cut").onchange = draw;
$("unfold").onclick = () => unfoldTo(Infinity);
$("fold").onclick = () => unfoldTo(1);
$("tree").onkeydown = onKey;
$("tree").onscroll = window.onresize = drawRows;
show(data.methods[data.firstMethod]);
