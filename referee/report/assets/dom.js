// Building elements. Strings only ever become text nodes, so a bot's name cannot become markup.

const byId = (id) => document.getElementById(id);

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child !== null));
  return node;
}

/** An attribute or a child that is `false` is left out. */
function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS(byId("artwork").namespaceURI, tag), attributes, children);
}

function botName(name) {
  return html("bdi", { class: "name" }, name);
}

function seatBadge(seat) {
  return html("span", { class: "seat-badge", title: `Seat ${seat}` }, seat);
}

function tag(text, kind = "") {
  return html("span", { class: `tag ${kind}` }, text);
}
