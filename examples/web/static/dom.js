export const $ = (id) => document.getElementById(id);

// Children go in as nodes or text, never as markup, so a name cannot become HTML.
export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
