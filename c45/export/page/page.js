// The controls. Each changes what is chosen, and then the page is drawn again from that.
let chosen = data.prunings[data.model];
let rival = chosen; // What the differences are marked from.
let query = null; // What the list is narrowed to: a class, a text, the differences or the row.

function draw() {
  outline.list();
  outline.draw();
  drawInspector();
}

function select(node) {
  outline.selected = node;
  draw();
  outline.scrollToSelected();
}

function choose(record) {
  chosen = record;
  const step = $("alpha").valueAsNumber,
    isPath = record === data.path;
  const pruning = isPath ? Pruning.atStep(step) : pruningOf(record);
  const other = rival && rival !== record ? pruningOf(rival) : undefined;
  outline.show(pruning, other);
  $("other").value = other ? data.prunings.indexOf(rival) : -1;
  for (const option of $("other").options) option.disabled = data.prunings[option.value] === record;
  for (const button of $("methods").children) button.ariaPressed = button.record === record;
  $("step").hidden = !isPath;
  $("alpha-value").value = data.path.alphas[step];
  $("differences").hidden = !other;
  $("differences").textContent = counted(outline.differing.size, "difference");
  $("show-cut").disabled = !pruning.fates.includes("g");
  $("show-cut").checked &&= !$("show-cut").disabled;
  $("summary").value = `${pruning.name}: ${pruning.summary}.`;
  $("about").textContent = pruning.about;
  $("rule").textContent = pruning.rule;
  $("formula").hidden = !pruning.rule;
  ask(query?.differences && !other ? null : query);
}

// A whole name or number hides the many rows that only contain it.
function search(text) {
  const { pruning } = outline,
    wanted = text.toLowerCase().replace("<=", "≤");
  const nodes = [...outline.walk()],
    number = /^(?:#|node |leaf )?(\d+)$/.exec(wanted)?.[1];
  const classOf = (n) =>
    pruning.test(n) ? "" : data.classes[pruning.facts(n).label].toLowerCase();
  const columnOf = (n) => n && grown[parents[n]].test.column.name.toLowerCase();
  const exact = nodes.filter(
    (n) => outline.number(n) === Number(number) || classOf(n) === wanted || columnOf(n) === wanted,
  );
  if (exact.length) return exact;
  return nodes.filter(
    (n) => classOf(n).includes(wanted) || pruning.condition(n).toLowerCase().includes(wanted),
  );
}

// The nodes that a query finds, and a sentence on them.
function find({ label, text, way }) {
  const { pruning } = outline;
  if (way) return [way.ends, "These are the branches that the row takes."];
  if (text) {
    const found = search(text);
    return [found, `${counted(found.length, "node")} found for “${text}”.`];
  }
  if (label !== undefined) {
    const found = pruning.nodes.filter((n) => !pruning.test(n) && pruning.facts(n).label === label);
    return [
      found,
      `${counted(found.length, "leaf predicts", "leaves predict")} ${data.classes[label]}.`,
    ];
  }
  const found = [...outline.differing];
  return [found, `It differs from ${outline.other.name} at ${counted(found.length, "node")}.`];
}

function ask(next) {
  const wasNarrowed = outline.filter;
  query = next;
  outline.filter = null;
  if (!query?.text) $("search").value = "";
  [...$("legend").children].forEach((button, k) => (button.ariaPressed = query?.label === k));
  $("differences").ariaPressed = Boolean(query?.differences);
  $("filter").hidden = !query;
  if (!query) return wasNarrowed ? reveal(outline.selected) : draw();
  const [found, sentence] = find(query);
  $("found").value = sentence;
  $("next").hidden = found.length < 2;
  outline.narrow(found, query.way?.shares);
  outline.list();
  $("tree").scrollTop = 0;
  select(query.way?.leaf ?? outline.listed.find((node) => outline.filter.found.has(node)) ?? 0);
}

function reveal(node) {
  for (let up = node; up;) outline.setUnfolded((up = outline.pruning.above[up]), true);
  select(node);
}

function selectNext() {
  const found = outline.listed.filter((node) => outline.filter?.found.has(node));
  if (found.length) select(found[(found.indexOf(outline.selected) + 1) % found.length]);
}

function followForm() {
  const way = answerForm();
  ask(way && { way });
}

function showTab(name) {
  document.body.dataset.tab = name;
  for (const button of $("tabs").children) button.ariaPressed = button.value === name;
  if (query?.way) query = null;
  choose(name === "tree" ? chosen : data.prunings[data.model]); // The other tabs are on the model.
  if (name === "row") followForm();
}

function toggle(node) {
  outline.setUnfolded(node, !outline.isUnfolded(node));
  select(node);
}

function onKey(event) {
  const { listed, selected, pruning } = outline,
    at = listed.indexOf(selected);
  const isOpen = outline.isUnfolded(selected) && outline.branches(selected).length;
  const move = {
    ArrowUp: () => select(listed[at - 1] ?? selected),
    ArrowDown: () => select(listed[at + 1] ?? selected),
    ArrowLeft: () => (isOpen ? toggle(selected) : select(pruning.above[selected])),
    ArrowRight: () => (isOpen ? select(listed[at + 1] ?? selected) : toggle(selected)),
    Home: () => select(0),
    End: () => select(listed.at(-1)),
  }[event.key];
  if (!move) return;
  event.preventDefault();
  move();
}

function unfoldTo(levels) {
  ask(null);
  outline.unfoldTo(levels);
  draw();
}

function showCuts() {
  const { pruning } = outline;
  for (const node of pruning.nodes) if (!pruning.test(node)) outline.toggled.set(node, true);
  ask(query);
}

function setPrinting(isPrinting) {
  outline.isPrinting = isPrinting;
  outline.draw();
}

fill(
  $("methods"),
  [...data.prunings, data.path].map((record) =>
    make("button", { record, onclick: () => choose(record) }, record.name),
  ),
);
fill($("other"), [
  new Option("nothing", -1),
  ...data.prunings.map(({ name }, i) => new Option(name, i)),
]);
fill(
  $("legend"),
  data.classes.map((_, label) =>
    make(
      "button",
      { onclick: () => ask(query?.label === label ? null : { label }) },
      className(label),
    ),
  ),
);
fill(
  $("form"),
  [...fields].map(([column, field]) => make("label", {}, span("", column.name), field)),
);
$("alpha").max = data.path.alphas.length - 1;

for (const button of $("tabs").children) button.onclick = () => showTab(button.value);
$("alpha").oninput = () => choose(chosen);
$("other").onchange = ({ target }) => {
  rival = data.prunings[target.value];
  choose(chosen);
};
$("differences").onclick = () => ask(query?.differences ? null : { differences: true });
$("search").oninput = ({ target }) =>
  ask(target.value.trim() ? { text: target.value.trim() } : null);
$("search").onkeydown = ({ key }) => {
  if (key === "Enter") selectNext();
};
$("next").onclick = selectNext;
$("clear").onclick = () => ask(null);
$("show-cut").onchange = showCuts;
$("unfold").onclick = () => unfoldTo(Infinity);
$("fold").onclick = () => unfoldTo(1);
// A column's name can hide any property of the form, so the panel around it listens.
$("row").oninput = $("row").onchange = followForm;
$("row").onreset = () => setTimeout(followForm); // The fields are emptied after this event.
$("row").onsubmit = (event) => event.preventDefault();
$("tree").onkeydown = onKey;
$("tree").onclick = ({ target }) => {
  const row = target.closest(".row");
  if (row) (target.matches(".toggle") ? toggle : select)(row.node);
};
$("segments").onclick = ({ target }) => {
  if (!target.matches("button")) return;
  query = null;
  showTab("tree");
  reveal(model.nodes[target.value]);
};
$("tree").onscroll = () => outline.draw();
new ResizeObserver(() => outline.draw()).observe($("tree"));
window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
matchMedia("print").onchange = ({ matches }) => setPrinting(matches);
showTab("tree");
