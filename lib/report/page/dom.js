/* exported byId, html, svg, newCanvas, listed, isRounded, formatCount, countOfDesigns, describeValue,
   nameOfValue, settingOf */

// The user's text enters the page only through these functions, as text nodes and attribute values.

const MOST_DIGITS = 24;
const MOST_LISTED = 12;

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  for (const child of children.flat().filter(Boolean)) {
    element.append(child);
  }
  return element;
}

/** A child is a node, a string or an array of them. False and empty ones are left out. */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

const canvas = byId('canvas').content.firstElementChild;
const newCanvas = (attributes, ...children) => fill(canvas.cloneNode(), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(canvas.namespaceURI, tag), attributes, children);

function listed(items) {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

const isRounded = (count) => String(count).length > MOST_DIGITS;

/** An element that rounds a long count, and has all its digits as its tooltip. */
function formatCount(count) {
  const digits = String(count);
  const text = isRounded(count) ? `about ${digits[0]}.${digits.slice(1, 3)}e${digits.length - 1}` :
    count.toLocaleString('en');
  return html('b', {title: digits}, text);
}

const countOfDesigns = (count, noun = 'design') => [formatCount(count), ` ${noun}${String(count) === '1' ? '' : 's'}`];

const nameOfValue = (decision, value) => decision.named ? decision.meanings[value] : String(value);

const settingOf = (decision, value) => `${decision.name} = ${nameOfValue(decision, value)}`;

const describeValue = (decision, value) => value in decision.meanings && !decision.named ?
  `${value}: ${decision.meanings[value]}` : nameOfValue(decision, value);
