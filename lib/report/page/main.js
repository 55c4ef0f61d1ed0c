/* global byId, html, formatCount, countOfDesigns, Remaining, decisionPanel, resultPanels, processPanel, readData,
   Choices, choicePanel, togetherPanel, showBaseline */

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
  const choices = new Choices(data, refresh);
  const choose = (pairs) => choices.change(pairs);
  const views = [choicePanel(data, choices), decisionPanel(data, choose), togetherPanel(data, choose),
    ...resultPanels(data, choose), processPanel(data)];

  function refresh() {
    const remaining = data.diagram && new Remaining(data, choices.values);
    views.forEach((update) => update(remaining));
    const whole = data.designs === '' ? ['designs not counted'] : countOfDesigns(BigInt(data.designs));
    const chosen = choices.values.size > 0 && (data.selection ?
      [...countOfDesigns(remaining.count, 'combination'), ' left, of '] : [formatCount(remaining.count), ' of ']);
    byId('designs').replaceChildren(html('span', {}, chosen, whole));
  }

  showSource(data);
  showBaseline(data, choose);
  window.onhashchange = () => choices.readAddress();
  choices.readAddress();
}

start(readData(JSON.parse(byId('data').textContent)));
