/* global byId, html, settingOf, Remaining */
/* exported Choices, choicePanel */

/** The reader's choices. They live in the address, as in `#POOL=2&AUDIT=1`, so a reload or a link keeps them. */
class Choices {
  /** `onChange` is called after each change. */
  constructor(data, onChange) {
    this.data = data;
    this.onChange = onChange;
    this.values = new Map();
    this.earlier = [];
    /** The parts of the address that fit no design of this report. */
    this.ignored = [];
    this.writing = null;
  }

  /** Applies pairs of a decision's number and its value, which is undefined to leave it open. */
  change(pairs) {
    const values = new Map(this.values);
    pairs.forEach(([number, value]) => value === undefined ? values.delete(number) : values.set(number, value));
    if (values.size !== this.values.size || [...values].some(([number, value]) => this.values.get(number) !== value)) {
      this.earlier.push(this.values);
    }
    this.show(values);
  }

  undo() {
    this.show(this.earlier.pop());
  }

  show(values, ignored = []) {
    this.values = values;
    this.ignored = ignored;
    // Browsers limit how often the address may change, so changes that come together are written once.
    this.writing = this.writing || Promise.resolve().then(() => this.writeAddress());
    this.onChange();
  }

  writeAddress() {
    const settings = [...this.values].map(([number, value]) => [this.data.decisions[number].name, value]);
    history.replaceState(null, '', `#${new URLSearchParams(settings)}`);
    this.writing = null;
  }

  readAddress() {
    const {decisions, diagram} = this.data;
    const everything = diagram && new Remaining(this.data, new Map());
    const values = new Map();
    const ignored = [];
    for (const [name, text] of new URLSearchParams(location.hash.slice(1))) {
      const number = decisions.findIndex((decision) => decision.name === name);
      const fits = everything && number >= 0 && /^-?\d+$/.test(text) && !values.has(number) &&
        everything.meets([...values, [number, Number(text)]].map(([other, value]) => [other, [value]]));
      if (fits) {
        values.set(number, Number(text));
      } else {
        ignored.push(`${name} = ${text}`);
      }
    }
    this.show(values, ignored);
  }

  /** For a shell. */
  asFlag() {
    const tests = [...this.values].map(([number, value]) => `${this.data.decisions[number].spelt} == ${value}`);
    return `--assume '${tests.join(' && ').replace(/'/g, '\'\\\'\'')}'`;
  }
}

/** Lists the choices in one place, and returns the function that brings the list up to date. */
function choicePanel({decisions}, choices) {
  byId('undo').onclick = () => choices.undo();
  byId('reset').onclick = () => choices.change([...choices.values.keys()].map((number) => [number, undefined]));
  byId('copy').onclick = () => {
    getSelection().selectAllChildren(byId('assume'));
    byId('copy').textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C';
  };
  return () => {
    const chips = [...choices.values].map(([number, value]) => {
      const setting = settingOf(decisions[number], value);
      const chip = html('button', {type: 'button', 'aria-label': `Take back ${setting}`}, `${setting} \u00d7`);
      chip.onclick = () => choices.change([[number, undefined]]);
      return chip;
    });
    byId('chosen').replaceChildren(...chips.length > 0 ? chips : [html('span', {class: 'quiet'}, 'None yet.')]);
    byId('undo').disabled = choices.earlier.length === 0;
    byId('reset').disabled = byId('copy').disabled = byId('assume').hidden = chips.length === 0;
    byId('assume').textContent = chips.length > 0 ? choices.asFlag() : '';
    byId('copy').textContent = 'Copy as --assume';
    byId('ignored').textContent = choices.ignored.length > 0 ?
      `The address also had ${choices.ignored.join(', ')}, which this model does not allow.` : '';
  };
}
