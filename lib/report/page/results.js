/* global byId, html, isRounded, formatCount, countOfDesigns, agrees, advicePane, runPane */
/* exported resultPanels, judge, badge, shareBar */

/** The verdict on the remaining designs, what it means, and if known the percentage that hold. */
function judge(result, remaining, noun) {
  if (remaining && result.failing !== null) {
    const failing = remaining.countIn(result.failing);
    const holding = remaining.count - failing;
    const verdict = holding === remaining.count ? 'True' : holding > 0 ? 'Maybe' : 'False';
    return {verdict, share: Number(holding * BigInt(100) / remaining.count),
      meaning: verdict === 'Maybe' && isRounded(holding) ?
        ['Fails in ', formatCount(failing), ' of ', ...countOfDesigns(remaining.count, noun)] :
        ['Holds in ', formatCount(holding), ' of ', ...countOfDesigns(remaining.count, noun)]};
  }
  // Without the exact set, a Maybe lasts only while both of its examples remain.
  if (result.verdict === 'Maybe' && !(agrees(remaining, result.witness) && agrees(remaining, result.refuted))) {
    return {verdict: 'Unknown', meaning: 'Not known for these choices'};
  }
  const meanings = {
    True: result.proved ? 'Holds in every design' : 'No design fails within the bound',
    Maybe: 'Holds in some designs and fails in others',
    False: 'Fails in every design',
    Unknown: result.refuted ? 'Fails in some design of the model' : 'Not settled',
    Inconsistent: 'No design satisfies the constraints',
  };
  return {verdict: result.verdict, meaning: meanings[result.verdict]};
}

function badge(result, verdict) {
  const unproved = !result.proved && verdict !== 'Unknown';
  return html('span', {class: unproved ? 'badge unproved' : `badge ${verdict}`}, verdict, unproved && ', not proved');
}

const shareBar = (share) =>
  share !== undefined && html('div', {class: 'share'}, html('div', {style: `width: ${share}%`}));

function resultPanel(result, index, data, choose) {
  const tile = html('a', {class: 'card'});
  const title = html('div', {class: 'title'});
  const why = result.explanation && result.verdict === 'Maybe' && advicePane(result, data);
  const run = result.run && runPane(result, data, choose);
  byId('verdicts').append(tile);
  if (why || run || result.reason) {
    tile.href = `#result-${index}`;
    // The address holds the choices, so the link must not replace it.
    tile.onclick = (event) => {
      event.preventDefault();
      byId(`result-${index}`).scrollIntoView();
    };
    byId('results').append(html('section', {class: 'card', id: `result-${index}`}, title,
      result.reason && html('p', {}, `${result.proved ? 'Not explained' : 'Not proved'}: ${result.reason}.`),
      html('div', {class: 'panes'}, why && why.element, run && run.element)));
  }
  return (remaining) => {
    const {verdict, meaning, share} = judge(result, remaining, data.selection ? 'combination' : 'design');
    tile.replaceChildren(html('div', {},
      html('div', {class: 'title'}, html('b', {}, result.property), badge(result, verdict)),
      shareBar(share),
      html('p', {class: 'quiet'}, meaning, result.assumesFairness && verdict !== 'False' && ', given fair choice')));
    title.replaceChildren(html('h2', {}, result.property), badge(result, verdict));
    if (why) {
      why.update(remaining, verdict);
    }
    if (run) {
      run.update(remaining);
    }
  };
}

/** Adds each property to the page, and returns the functions that show the remaining designs there. */
const resultPanels = (data, choose) => data.results.map((result, index) => resultPanel(result, index, data, choose));
