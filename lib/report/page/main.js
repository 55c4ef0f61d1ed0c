/* global byId, html, formatCount, countOfDesigns, Remaining, decisionPanel, resultPanels, processPanel, readData */

function showSource({system, files, assumptions, clash, diagnostics, selection}) {
  document.title = `${system}: pm-sat report`;
  byId('system').textContent = system;
  byId('files').textContent = [...files, ...assumptions.map((text) => `assuming ${text}`)].join(', ');
  byId('selection').hidden = !selection;
  byId('selection').textContent = selection &&
    `Note: ${selection}. A combination gives each of them a value, and can stand for many designs.`;
  byId('clash').textContent = clash.join('');
  byId('clash').hidden = clash.length === 0;
  byId('diagnostics').hidden = diagnostics.length === 0;
  byId('diagnostics').firstChild.textContent = `Notes and warnings (${diagnostics.length})`;
  byId('diagnostics').lastChild.textContent = diagnostics.join('');
}

function start(data) {
  const choices = new Map();
  const views = [decisionPanel(data, choose), ...resultPanels(data, choose), processPanel(data)];

  /** Applies pairs of a decision's number and its value, which is undefined to leave it open. */
  function choose(changes) {
    changes.forEach(([number, value]) => value === undefined ? choices.delete(number) : choices.set(number, value));
    const remaining = data.diagram && new Remaining(data, choices);
    views.forEach((update) => update(remaining));
    byId('reset').disabled = choices.size === 0;
    const whole = data.designs === '' ? ['designs not counted'] : countOfDesigns(BigInt(data.designs));
    const chosen = choices.size > 0 && (data.selection ?
      [...countOfDesigns(remaining.count, 'combination'), ' left, of '] : [formatCount(remaining.count), ' of ']);
    byId('designs').replaceChildren(html('span', {}, chosen, whole));
  }

  byId('reset').onclick = () => choose([...choices.keys()].map((number) => [number, undefined]));
  showSource(data);
  choose([]);
}

start(readData(JSON.parse(byId('data').textContent)));
