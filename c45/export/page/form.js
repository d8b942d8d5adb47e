// A form for one row, which goes down the model as it does in the kernel's `Router`.
const TIE = 1e-9;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function makeField(column) {
  if (column.values) {
    const options = column.values.map((value, code) => new Option(value, code));
    return fill(make("select", { name: column.name }), [new Option("(unknown)", ""), ...options]);
  }
  const placeholder = column.kind === "date" ? "YYYY-MM-DD" : "unknown";
  return make("input", { name: column.name, placeholder });
}

const fields = new Map(data.columns.filter((c) => c.isAsked).map((c) => [c, makeField(c)]));

// A number, a category's position or a date's microseconds. It is null if unknown, and NaN if bad.
function readField(column) {
  const text = fields.get(column).value.trim();
  if (text === "" || text === "?") return null;
  if (column.kind !== "date") return DECIMAL.test(text) ? Number(text) : NaN;
  const [, day, time = "00:00", fraction = 0, zone = "Z"] = ISO_DATE.exec(text) ?? [];
  const isDay = new Date(day).toJSON()?.startsWith(day); // Browsers take 30 February for March.
  return isDay ? Date.parse(`${day}T${time}${zone}`) * 1000 + Math.round(fraction * 1e6) : NaN;
}

// The share of a value that takes each branch of a test.
function divide(node, value) {
  const { column, threshold, alias, groups, soft, unknownBranch } = model.test(node);
  const branches = model.branches(node);
  let branch = value === null ? -1 : (groups?.[value] ?? value);
  if (value !== null && (!column.values || column.kind === "ordered")) {
    if (alias && (alias === 2 ? Math.fround(value) : value) === Math.fround(threshold))
      value = threshold;
    branch = Number(value > threshold);
    if (soft) {
      const end = soft[branch],
        isNear = branch ? value < end : value > end;
      const other = isNear ? (value - end) / (threshold - end) / 2 : 0;
      return [
        [branches[1 - branch], other],
        [branches[branch], 1 - other],
      ];
    }
  }
  if (branch < 0) branch = unknownBranch;
  if (branch >= 0) return [[branches[branch], 1]];
  const { cases } = model.facts(node); // A tree that was counted again may have none here.
  return branches.map((to) => [to, cases ? model.facts(to).cases / cases : 1 / branches.length]);
}

function probabilitiesAt(node) {
  if (data.smoothed) return data.smoothed[modelNumbers.get(node)];
  while (!model.facts(node).cases) node = model.above[node];
  const { counts, cases } = model.facts(node);
  return data.classes.map((_, k) => (counts.get(k) ?? 0) / cases);
}

function follow(row) {
  const shares = new Map([[0, 1]]),
    ends = [0],
    asked = new Set();
  // The order of the ends is the kernel's, since it settles which of two equal parts is the leaf.
  for (let i = 0; i < ends.length;) {
    const node = ends[i],
      column = model.test(node)?.column;
    if (!column) {
      i++;
      continue;
    }
    asked.add(column);
    for (const [child, share] of divide(node, row.get(column))) {
      if (share > 0) shares.set(ends[ends.push(child) - 1], shares.get(node) * share);
    }
    ends[i] = ends.at(-1);
    ends.pop();
  }
  const leaf = ends.reduce((best, end) => (shares.get(end) > shares.get(best) + TIE ? end : best));
  const probabilities = data.classes.map(() => 0);
  for (const end of ends) {
    probabilitiesAt(end).forEach((chance, k) => (probabilities[k] += chance * shares.get(end)));
  }
  return { shares, ends, leaf, asked, probabilities, label: chooseClass(probabilities) };
}

function chooseClass(probabilities) {
  const losses = probabilities.map((chance, k) =>
    data.costs ? sum(probabilities.map((p, actual) => p * data.costs[actual][k])) : -chance,
  );
  const least = losses.reduce((a, b) => Math.min(a, b));
  return data.tieOrder.find((k) => losses[k] <= least + TIE);
}

// Read the form and write the answer. Returns the row's way, unless the form is empty or at fault.
function answerForm() {
  const row = new Map([...fields.keys()].map((column) => [column, readField(column)]));
  const faults = [...row.keys()].filter((column) => Number.isNaN(row.get(column)));
  const isEmpty = fields.size && [...row.values()].every((value) => value === null);
  const way = faults.length || isEmpty ? null : follow(row);
  for (const [column, field] of fields) {
    const isAsked = way ? way.asked.has(column) : column === model.test(0).column;
    field.ariaInvalid = faults.includes(column);
    field.parentElement.classList.toggle("asked", isAsked);
  }
  const complaints = faults.map(
    ({ name, kind }) =>
      `${name} must be ${kind === "date" ? "a date such as 2024-03-30" : "a number such as 2.5"}, or empty.`,
  );
  const hint = "Enter a row's values. The columns in bold are those that its path asks for.";
  fill(
    $("answer"),
    way ? answer(way) : [make("h2", {}, "Follow a row"), paragraph(complaints.join(" ") || hint)],
  );
  return way;
}

function answer({ shares, ends, leaf, probabilities, label }) {
  const number = span("leaf", String(modelNumbers.get(leaf)));
  const ranked = [...probabilities.entries()].filter(([, p]) => p > 0).sort((a, b) => b[1] - a[1]);
  const divided =
    `The row divides among ${count(ends.length)} leaves, and its largest part ` +
    `(${percent(shares.get(leaf))}) ends in leaf `;
  return [
    make("h2", {}, "Prediction: ", className(label)),
    paragraph(ends.length > 1 ? divided : "The row ends in leaf ", number, "."),
    paragraph(
      ranked
        .slice(0, 3)
        .map(([k, p]) => `${data.classes[k]} ${percent(p)}`)
        .join(", "),
    ),
  ];
}
