// Small parts of the page. Strings become text nodes, never markup.
const $ = (id) => document.getElementById(id);

function make(tag, properties, ...content) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...content);
  return element;
}

const span = (className, ...content) => make("span", { className }, ...content);
const paragraph = (...content) => make("p", {}, ...content);

// Lists may be too long to pass as arguments.
function fill(element, parts) {
  element.replaceChildren();
  for (const part of parts) element.append(part);
  return element;
}

function table(headings, rows) {
  const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  return fill(make("table", {}), [line("th", headings), ...rows.map((cells) => line("td", cells))]);
}

function className(k) {
  const swatch = make("i", { className: "swatch", style: `background: ${data.colours[k]}` });
  return span("class", swatch, data.classes[k]);
}

const COUNTS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const count = (cases) => COUNTS.format(Math.max(cases, 0));
const counted = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function figure(value) {
  if (typeof value !== "number") return value;
  return String(Number(Math.abs(value) >= 1 ? value.toFixed(2) : value.toPrecision(3)));
}
