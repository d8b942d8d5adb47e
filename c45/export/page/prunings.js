// The full tree, and each pruning of it as a tree in its own right. A node is a place in the lists
// that nodes.py wrote, and only the model's nodes have the numbers that people see.
const data = JSON.parse(document.getElementById("data").textContent);
const FATES = { k: "kept", p: "pruned", r: "replaced", g: "gone" };
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const children = data.nChildren.map(() => []),
  parents = [0];
data.nChildren.forEach((count, node) => {
  for (let branch = 0; branch < count; branch++) children[node].push(parents.push(node) - 1);
});

// From a table's lists to an object for each node.
function unpack(table) {
  let cell = 0,
    nTests = 0,
    nLeaves = 0;
  return table.label.map((label, i) => {
    const counts = new Map();
    for (const end = cell + table.nClasses[i]; cell < end; cell++) {
      counts.set(table.classes[cell], table.counts[cell]);
    }
    const cases = sum([...counts.values()]);
    const facts = { label, counts, cases, errors: cases - (counts.get(label) ?? 0) };
    facts.rate = table.rate?.[i] ?? "";
    if (table.column[i] < 0) facts.reason = table.reasons[table.reason[nLeaves++]];
    else facts.test = unpackTest(table, data.columns[table.column[i]], nTests++);
    return facts;
  });
}

function unpackTest(table, column, i) {
  return {
    column,
    threshold: table.threshold[i],
    alias: table.alias[i],
    unknownBranch: table.unknownBranch[i],
    gain: table.gain?.[i],
    splitInfo: table.splitInfo?.[i],
    ...table.wordings[table.wording[i]],
  };
}

const grown = unpack(data.nodes);

class Pruning {
  constructor(record) {
    Object.assign(this, record);
    this.own = new Map(
      record.nodes ? unpack(record.nodes).map((f, i) => [record.changed[i], f]) : [],
    );
    this.judgement = new Map(record.judged?.map((node, i) => [node, i]));
    // `nodes` lists the pruned tree level by level, so a node's place there is its number.
    this.nodes = [0];
    this.above = [...parents];
    this.depth = [0];
    for (const node of this.nodes) {
      for (const child of this.branches(node)) this.nodes.push(child);
    }
    for (let node = 1; node < parents.length; node++) {
      if (this.fate(parents[node]) === "replaced" || this.isRaised(parents[node])) {
        this.above[node] = this.placeOf(parents[node]);
      }
      this.depth[node] = this.depth[this.above[node]] + 1;
    }
  }

  static atStep(step) {
    const { cutAt, alphas, summaries, ...wording } = data.path;
    const isCut = (node) => grown[node].test && cutAt[node] <= step;
    const fates = parents.map((up, node) => (node && isCut(up) ? "g" : isCut(node) ? "p" : "k"));
    const pruning = new Pruning({ ...wording, fates, summary: summaries[step] });
    pruning.figuresAt = (node) => ({ alpha: alphas[step], cut_at: alphas[cutAt[node]] });
    return pruning;
  }

  fate(node) {
    return FATES[this.fates[node]];
  }

  isRaised(node) {
    return node > 0 && this.fate(parents[node]) === "replaced" && this.fate(node) !== "gone";
  }

  // A raised branch stands in the place of the test that it replaced.
  placeOf(node) {
    return this.isRaised(node) ? this.above[node] : node;
  }

  // The nodes that have stood in one place: any tests that were replaced, and the last holder.
  holders(node) {
    const line = [node];
    while (this.fate(line.at(-1)) === "replaced") {
      const raised = children[line.at(-1)].find((child) => this.fate(child) !== "gone");
      if (raised === undefined) break; // It is withheld.
      line.push(raised);
    }
    return line;
  }

  holder(node) {
    return this.fate(node) === "replaced" ? this.holders(node).at(-1) : node;
  }

  facts(node) {
    return this.own.get(this.holder(node)) ?? grown[this.holder(node)];
  }

  // Nothing for a leaf.
  test(node) {
    return this.fate(this.holder(node)) === "pruned" ? undefined : this.facts(node).test;
  }

  branches(node) {
    return children[this.holder(node)].filter((child) => this.fate(child) !== "gone");
  }

  cutBranches(node) {
    const all = this.holders(node)
      .reverse()
      .flatMap((holder) => children[holder]);
    return all.filter((child) => this.fate(child) === "gone");
  }

  condition(node) {
    if (!node) return "All cases";
    const up = parents[node],
      branch = node - children[up][0];
    const { column, outcomes, threshold } =
      this.fate(node) === "gone" ? grown[up].test : this.test(up);
    if (column.isPrivate) return `${column.name} = (not shown)`;
    return `${column.name} ${outcomes?.[branch] ?? `${branch ? ">" : "≤"} ${threshold}`}`;
  }

  // The way to a node. For one that was cut, it is the way in the full tree.
  path(node) {
    const up = this.fate(node) === "gone" ? parents : this.above,
      path = [];
    for (; node; node = up[node]) path.push(node);
    return path.reverse();
  }

  figuresAt(node) {
    if (!this.judgement.has(node)) return undefined;
    const named = Object.entries(this.figures);
    return Object.fromEntries(named.map(([name, all]) => [name, all[this.judgement.get(node)]]));
  }

  // By node, the sum of a figure over the node and all that are listed under it.
  totals(figure) {
    const totals = parents.map(() => 0);
    for (let node = parents.length - 1; node >= 0; node--) {
      if (this.isRaised(node)) continue;
      totals[node] += figure(node);
      const staysApart = this.fate(node) === "gone" && this.fate(parents[node]) !== "gone";
      if (node && !staysApart) totals[this.above[node]] += totals[node];
    }
    return totals;
  }

  // The nodes that the same conditions lead to in another pruning, and those where the two part.
  compare(other) {
    const shared = [0],
      differing = [];
    for (const node of shared) {
      if (this.holder(node) === other.holder(node) && this.test(node) && other.test(node)) {
        for (const child of this.branches(node))
          if (other.fate(child) !== "gone") shared.push(child);
      } else if (this.test(node) || other.test(node)) differing.push(node);
    }
    return { shared, differing };
  }
}

const made = new Map();
function pruningOf(record) {
  if (!made.has(record)) made.set(record, new Pruning(record));
  return made.get(record);
}
const model = pruningOf(data.prunings[data.model]);
const modelNumbers = new Map(model.nodes.map((node, number) => [node, number]));
