// All that is known about the selected node.
const LONGEST_PATH = 24,
  LAST_STEPS = 16;

function drawInspector() {
  const { pruning, selected: node } = outline,
    number = outline.number(node);
  const { label, counts, cases, errors } = pruning.facts(node),
    test = pruning.test(node);
  const kind = test ? "Node" : "Leaf",
    said = verdicts(pruning, node);
  const classes = [...counts].sort((a, b) => b[1] - a[1]);
  const wrong = `${count(errors)} of its ${counted(cases, "case")}`;
  fill($("inspector"), [
    make(
      "h2",
      {},
      number === undefined ? `A ${kind.toLowerCase()} outside the model` : `${kind} ${number}`,
    ),
    ...pathList(pruning, node),
    paragraph(describe(pruning, node)),
    said.length ? make("h3", {}, "Pruning") : "",
    ...said.map((text) => paragraph(text)),
    make("h3", {}, "Training cases"),
    paragraph(
      test ? "As a leaf it would predict " : "It predicts ",
      className(label),
      cases ? `, which is wrong for ${wrong}.` : ".",
    ),
    cases
      ? table(
          ["Class", "Cases", "Share"],
          classes.map(([k, part]) => [className(k), count(part), percent(part / cases)]),
        )
      : "",
  ]);
}

// The start of a very long path is folded, so that its end stays in view.
function pathList(pruning, node) {
  const steps = pruning.path(node).map((step) => make("li", {}, pruning.condition(step)));
  const early = steps.length > LONGEST_PATH ? steps.splice(0, steps.length - LAST_STEPS) : [];
  const summary = make("summary", {}, `${counted(early.length, "step")} above these`);
  return [
    early.length ? make("details", {}, summary, fill(make("ol", {}), early)) : "",
    make("ol", { start: early.length + 1 }, ...steps),
  ];
}

function describe(pruning, node) {
  const test = pruning.test(node),
    holder = pruning.holder(node);
  if (pruning.fate(holder) === "pruned") {
    return `It is a leaf because pruning removed its test of ${grown[holder].test.column.name}.`;
  }
  if (!test) return pruning.facts(node).reason;
  const { column, gain, splitInfo, softText } = test;
  return [
    `It ${pruning.fate(node) === "gone" ? "tested" : "tests"} ${column.name}`,
    gain === undefined ? "." : `, with a gain of ${gain} and a split info of ${splitInfo}.`,
    softText ? ` The threshold is ${softText}.` : "",
    column.isPrivate ? " Its branches are left out, because they may name people." : "",
  ].join("");
}

function verdicts(pruning, node) {
  if (pruning.fate(node) === "gone") {
    return [
      "It was cut off with a test above it. Its path and its cases are those of the full tree.",
    ];
  }
  return pruning.holders(node).flatMap((holder) => {
    const figures = grown[holder].test && pruning.figuresAt(holder),
      fate = pruning.fate(holder);
    if (!figures) return [];
    const text = pruning.verdicts[fate].replace(
      /\{([^}]+)\}/g,
      (all, name) => figure(figures[name]) ?? all,
    );
    return fate === "replaced"
      ? `A test of ${grown[holder].test.column.name} stood here. ${text}`
      : text;
  });
}
