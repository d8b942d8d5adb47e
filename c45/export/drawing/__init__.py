"""Trees as pictures: SVG, Graphviz text, and a page to explore."""
