/* exported drive */

/** What a reader sees of the report now. */
function snapshot(refused) {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const text = (element) => element.textContent;
  const label = (arrow) => [...arrow.querySelectorAll('text')].map(text).join(' ');
  const exact = (element) => [...element.querySelectorAll('b[title]')].map((count) => count.title).join('/');
  return {
    refused,
    designs: exact(document.getElementById('designs')),
    verdicts: all('#verdicts a', (tile) => `${text(tile.querySelector('.badge'))} ${exact(tile)}`.trim()),
    decisions: all('.decision', (row) => row.getAttribute('aria-label')),
    disabled: all('.decision button:disabled', (button) =>
      `${button.closest('.decision').getAttribute('aria-label')}=${button.value}`),
    rows: all('#results tr:not(.removed)', (row) => [...row.children].map(text).join(' ')),
    steps: all('.run > :not(.removed) .sequence .action', text),
    grey: all('#processes .edge.removed', label),
    dashed: all('#processes .edge[class*=" set"]:not(.removed):not(.certain)', label),
    text: ['header', '.columns'].map((part) => text(document.querySelector(part))).join(''),
    foreign: all('img, iframe, marquee', text).length,
  };
}

/** Does what a reader would to give a decision a value. False if the page does not let them. */
function pick([name, value]) {
  const filter = document.getElementById('filter');
  const find = () => [...document.querySelectorAll('.decision')].find((row) => row.getAttribute('aria-label') === name);
  if (!find()) {
    filter.value = name;
    filter.dispatchEvent(new Event('input'));
  }
  const field = find().querySelector('input');
  if (field) {
    field.value = value;
    field.dispatchEvent(new Event('change'));
    return field.value !== '';
  }
  const button = find().querySelector(`button[value="${value}"]`);
  button.click();
  return button.getAttribute('aria-pressed') === 'true';
}

/** Tries each list of choices afresh, and replaces the page with the snapshots, as JSON that needs no HTML escapes. */
function drive(scenarios) {
  const snapshots = scenarios.map((choices) => {
    document.getElementById('reset').click();
    return snapshot(!choices.every(pick));
  });
  document.documentElement.textContent = JSON.stringify(snapshots).replace(/[<>&\u00a0]/g, (character) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
