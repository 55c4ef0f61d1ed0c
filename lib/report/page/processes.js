/* global byId, html */
/* exported processPanel */

/** Graphviz's labels have 13 pixels, and this leaves them 11. */
const LEAST_SCALE = 0.85;

/** Frames Graphviz's pictures, and returns the function that greys out what the remaining designs lack. */
function processPanel({pictures, undrawn}) {
  const drawings = [...byId('drawings').children];
  pictures.forEach(({name, place}, index) => {
    // Graphviz repeats its ids in each picture, and makes tooltips of its own names for the states.
    drawings[index].querySelectorAll('[id]').forEach((element) => element.removeAttribute('id'));
    drawings[index].querySelectorAll('title').forEach((element) => element.remove());
    // A wide picture shrinks to fit while it stays readable, and then scrolls. A button shows all of it.
    const drawing = drawings[index];
    const readable = `${LEAST_SCALE * drawing.width.baseVal.value}px`;
    const overview = html('button', {type: 'button', 'aria-pressed': false}, 'Fit to width');
    overview.onclick = () => {
      const fits = overview.getAttribute('aria-pressed') !== 'true';
      overview.setAttribute('aria-pressed', fits);
      drawing.style.minWidth = fits ? '0' : readable;
    };
    drawing.style.minWidth = readable;
    const frame = html('div', {class: 'scroll', tabindex: 0}, drawing);
    byId('processes').append(html('figure', {class: 'card'},
      html('figcaption', {}, html('b', {}, name), ' ', html('span', {class: 'quiet'}, place), ' ', overview), frame));
    overview.hidden = frame.scrollWidth <= frame.clientWidth;
  });
  byId('undrawn').append(...undrawn.map((note) => html('p', {class: 'card'}, `Note: ${note}.`)));

  // A state or arrow that only some designs have is of the class `set7`, if they are node 7 of the diagram.
  const parts = [...byId('processes').querySelectorAll('g[class*=" set"]')].map((element) =>
    ({element, set: Number(/ set(\d+)/.exec(element.getAttribute('class'))[1])}));
  return (remaining) => {
    const known = new Map();
    for (const {element, set} of parts) {
      known.set(set, known.get(set) || remaining.compare(set));
      element.classList.toggle('removed', !known.get(set).inside);
      element.classList.toggle('certain', !known.get(set).outside);
    }
  };
}
