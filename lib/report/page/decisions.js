/* global byId, html, describeValue */
/* exported decisionPanel */

/** A decision with more values gets a field for a number. */
const MOST_BUTTONS = 16;
/** In each group. The filter finds the others. */
const MOST_ROWS = 300;

const covers = (intervals, value) => intervals.some(({low, high}) => low <= value && value <= high);

function valueButtons(decision, choose) {
  const buttons = [];
  for (let value = decision.low; value <= decision.high; ++value) {
    const button = html('button', {type: 'button', value}, describeValue(decision, value));
    button.onclick = () => choose(button.getAttribute('aria-pressed') === 'true' ? undefined : value);
    buttons.push(button);
  }
  const update = (choice, possible) => buttons.forEach((button) => {
    button.setAttribute('aria-pressed', Number(button.value) === choice);
    button.disabled = !covers(possible, Number(button.value));
  });
  return {controls: buttons, update};
}

function valueField(decision, choose) {
  const field = html('input', {type: 'number', placeholder: 'open', 'aria-label': decision.name});
  const meaning = html('span', {class: 'quiet'});
  let allowed = [];
  field.onchange = () => {
    const value = field.value === '' ? undefined : Number(field.value);
    if (value === undefined || (Number.isInteger(value) && covers(allowed, value))) {
      choose(value);
    } else {
      choose(undefined);
      meaning.textContent = `${value} is not possible`;
    }
  };
  const update = (choice, possible) => {
    allowed = possible;
    field.value = choice === undefined ? '' : choice;
    field.disabled = possible.length === 0;
    meaning.textContent = decision.meanings[choice] || `${decision.low} to ${decision.high}`;
  };
  return {controls: [field, meaning], update};
}

function decisionRow(decision, choose) {
  const makeControls = decision.high - decision.low < MOST_BUTTONS ? valueButtons : valueField;
  const {controls, update} = makeControls(decision, choose);
  const element = html('div', {class: 'decision', role: 'group', 'aria-label': decision.name},
    html('code', {title: decision.place}, decision.name), html('div', {class: 'values'}, controls));
  return {element, update};
}

/** Fills the side panel, and returns the function that shows the remaining designs in it. */
function decisionPanel({decisions, results, overall, diagram, selection}, choose) {
  const deciding = new Set(results.flatMap((result) => result.explanation ? result.explanation.dependsOn : []));
  const explained = results.every((result) => result.explanation);
  const numbers = [...decisions.keys()];
  if (overall && overall.canWait) {
    numbers.filter((number) => !overall.canWait.has(decisions[number].name)).forEach((number) => deciding.add(number));
  }
  const groups = [
    ['Decisions that matter', numbers.filter((number) => deciding.has(number))],
    [explained ? 'Decisions that can wait' : 'Not known to matter', numbers.filter((number) => !deciding.has(number))],
  ];
  let rows = new Map();
  let refresh = () => {};

  function list() {
    const wanted = byId('filter').value.replace(/\s+/g, ' ').trim().toLowerCase();
    rows = new Map();
    byId('decisions').replaceChildren(...groups.map(([title, members]) => {
      const found = members.filter((number) => decisions[number].name.toLowerCase().includes(wanted));
      const shown = found.slice(0, MOST_ROWS).map((number) => {
        rows.set(number, decisionRow(decisions[number], (value) => choose([[number, value]])));
        return rows.get(number).element;
      });
      return html('section', {}, found.length > 0 && html('h3', {}, `${title} (${found.length})`), shown,
        found.length > MOST_ROWS && html('p', {class: 'quiet'}, `Find the other ${found.length - MOST_ROWS} by name.`));
    }));
    byId('unmatched').textContent = wanted && rows.size === 0 ? `No decision has "${wanted}" in its name.` : '';
    refresh();
  }

  byId('hint').textContent = decisions.length === 0 ? (selection ? 'None matters.' : 'This model has none.') :
    diagram ? 'Choose a value to see what follows. Click it again to leave it open.' :
      'This report offers no choices.';
  byId('filter').hidden = decisions.length < 10;
  byId('filter').oninput = list;
  list();

  return (remaining) => {
    const possible = remaining && remaining.possibleValues();
    refresh = () => rows.forEach((row, number) =>
      remaining ? row.update(remaining.choices.get(number), possible[number]) : row.update(undefined, []));
    refresh();
  };
}
