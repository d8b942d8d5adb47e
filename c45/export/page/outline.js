// The tree as a list of rows. On a screen, only those in view exist, so size costs little.
const outline = {
  pruning: model,
  selected: 0,
  listed: [],
  openLevels: data.openLevels,
  toggled: new Map(), // By node, whether the reader has unfolded it.
  filter: null, // The nodes that were found, if only the ways to them are listed.
  isPrinting: false,

  // `other` is the pruning to mark the differences from, if any.
  show(pruning, other) {
    this.pruning = pruning;
    this.other = other;
    this.differing = new Set(other ? pruning.compare(other).differing : []);
    this.numbered = new Set(pruning.compare(model).shared);
    this.nLeaves = pruning.totals((node) => Number(!pruning.test(node)));
    this.nWithheld = pruning.totals((node) =>
      Number(Boolean(pruning.test(node)?.column.isPrivate)),
    );
    this.nDiffering = pruning.totals((node) => Number(this.differing.has(node)));
    this.selected = pruning.placeOf(this.selected);
  },

  number(node) {
    return this.numbered.has(node) ? modelNumbers.get(node) : undefined;
  },

  id(node) {
    return this.numbered.has(node) ? `node-${this.number(node)}` : `other-${node}`;
  },

  branches(node) {
    const { pruning } = this,
      kept = pruning.branches(node);
    return $("show-cut").checked ? kept.concat(pruning.cutBranches(node)) : kept;
  },

  isUnfolded(node) {
    if (this.filter) return this.filter.toggled.get(node) ?? this.filter.above.has(node);
    return this.toggled.get(node) ?? this.pruning.depth[node] < this.openLevels;
  },

  setUnfolded(node, unfolded) {
    (this.filter ?? this).toggled.set(node, unfolded);
  },

  unfoldTo(levels) {
    this.openLevels = levels;
    this.toggled.clear();
  },

  // Every node that could be listed, in the order of the rows.
  *walk(branchesOf = (node) => this.branches(node)) {
    for (const stack = [0]; stack.length;) {
      const node = stack.pop();
      yield node;
      for (const child of branchesOf(node).reverse()) stack.push(child);
    }
  },

  // List only some nodes and the ways to them. `shares` may give a row's part in each.
  narrow(found, shares) {
    const above = new Set();
    for (let node of found) {
      while (node && !above.has((node = this.pruning.above[node]))) above.add(node);
    }
    this.filter = { found: new Set(found), above, shares, toggled: new Map() };
  },

  list() {
    const { filter } = this;
    const isWanted = (node) => filter.found.has(node) || filter.above.has(node);
    const listedUnder = (node) => {
      const branches = this.isUnfolded(node) ? this.branches(node) : [];
      return filter?.above.has(node) ? branches.filter(isWanted) : branches;
    };
    this.listed = [...this.walk(listedUnder)];
    const listed = new Set(this.listed);
    while (!listed.has(this.selected)) this.selected = this.pruning.above[this.selected];
  },

  get rowHeight() {
    return parseFloat(getComputedStyle($("tree")).getPropertyValue("--row"));
  },

  draw() {
    const { listed, rowHeight, isPrinting } = this,
      { depth } = this.pruning,
      tree = $("tree");
    $("rows").style.height = `${listed.length * rowHeight}px`;
    const first = isPrinting ? 0 : Math.floor(tree.scrollTop / rowHeight);
    const size = isPrinting ? Infinity : Math.ceil(tree.clientHeight / rowHeight) + 1;
    const nodes = listed.slice(first, first + size);
    // Far down a deep tree, most of the margin that all these rows share is left out.
    const margin = Math.max(0, nodes.reduce((least, n) => Math.min(least, depth[n]), Infinity) - 4);
    $("rows").style.paddingTop = `${first * rowHeight}px`;
    fill(
      $("rows"),
      nodes.map((node) => this.row(node, depth[node] - margin)),
    );
    tree.setAttribute("aria-activedescendant", this.id(this.selected));
  },

  row(node, indents) {
    const { pruning, filter } = this,
      condition = pruning.condition(node);
    const { label, counts, cases, errors, rate } = pruning.facts(node);
    const prediction = pruning.test(node) ? [] : [className(label), span("rate", rate)];
    const bars = [...counts].map(([k, part]) =>
      make("i", { style: `width: ${percent(part / cases)}; background: ${data.colours[k]}` }),
    );
    return make(
      "div",
      {
        id: this.id(node),
        role: "treeitem",
        title: condition,
        node,
        style: `--indents: ${indents}`,
        className: `row ${pruning.fate(pruning.holder(node))} ${filter?.found.has(node) ? "found" : ""}`,
        ariaLevel: pruning.depth[node] + 1,
        ariaSelected: node === this.selected,
        ariaExpanded: this.branches(node).length ? this.isUnfolded(node) : null,
      },
      span("indent"),
      span("toggle"),
      span("words", span("branch", condition), ...prediction, ...this.notes(node)),
      span("number", String(this.number(node) ?? "")),
      span("cases", count(cases)),
      span("errors", count(errors)),
      span("histogram", ...bars),
    );
  },

  notes(node) {
    const { pruning, other } = this,
      notes = [],
      share = this.filter?.shares?.get(node);
    const isFolded = pruning.test(node) && !this.isUnfolded(node);
    if (share < 1) notes.push(span("note", `${percent(share)} of the row`));
    if (pruning.test(node)?.column.isPrivate) notes.push(span("note", "branches not shown"));
    else if (isFolded) {
      const leaves = counted(this.nLeaves[node], "leaf", "leaves");
      notes.push(span("note leaves", this.nWithheld[node] ? `over ${leaves}` : leaves));
    }
    if (this.differing.has(node)) {
      const test = other.test(node),
        there = test ? `tests ${test.column.name}` : "a leaf";
      notes.push(span("differs", `${other.name}: ${there}`));
    } else if (isFolded && this.nDiffering[node]) {
      notes.push(span("differs", counted(this.nDiffering[node], "difference")));
    }
    const fate = pruning.fate(node);
    if ($("show-cut").checked && fate !== "kept") {
      const isFirstCut = fate === "gone" && pruning.fate(parents[node]) !== "gone";
      const word = { pruned: "pruned", replaced: "branch raised", gone: isFirstCut && "cut" }[fate];
      if (word) notes.push(span("verdict", word));
    }
    return notes;
  },

  scrollToSelected() {
    const tree = $("tree"),
      { rowHeight } = this,
      top = this.listed.indexOf(this.selected) * rowHeight;
    tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + rowHeight - tree.clientHeight));
    this.draw();
  },
};
