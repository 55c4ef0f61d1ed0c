/* exported Remaining, NO_DESIGNS, ALL_DESIGNS */

const NO_DESIGNS = 0;
const ALL_DESIGNS = 1;

/**
 * The designs that agree with the reader's choices.
 *
 * A set of designs is a node of one ordered decision diagram. Nodes 0 and 1 are the constants. Any other is
 * [decision, high, child, high, child, ...], where an edge covers the values above the previous edge's, up to `high`.
 * Children come before their parents, so one loop does the work of a recursion.
 */
class Remaining {
  /** `choices` maps the numbers of decisions to values. */
  constructor({decisions, diagram}, choices) {
    this.diagram = diagram;
    this.decisions = decisions;
    this.nodes = diagram.nodes;
    this.all = diagram.all;
    this.choices = choices;

    // A node's weight counts the valuations of all decisions, not just those below it. A child's does not depend on
    // its parent's decision, so the division is exact, and an edge that skips decisions needs no care.
    const sizeOf = (decision) => BigInt(decision.high - decision.low + 1);
    const valuations = decisions.reduce((product, decision, number) =>
      choices.has(number) ? product : product * sizeOf(decision), BigInt(1));
    this.weights = [BigInt(0), valuations];
    for (let node = ALL_DESIGNS + 1; node < diagram.counted; ++node) {
      const number = this.nodes[node][0];
      const edges = this.edges(node).filter((edge) => edge.chosen);
      this.weights[node] = choices.has(number) ? this.weights[edges[0].child] :
        edges.reduce((sum, edge) => sum + sizeOf(edge) * this.weights[edge.child], BigInt(0)) /
        sizeOf(decisions[number]);
    }
    this.count = this.weights[this.all];
  }

  /** How many lie in a set of failing designs. */
  countIn(set) {
    return this.weights[set];
  }

  /** Whether some remaining design passes all the tests, each a decision's number and a list of values. */
  meets(tests) {
    const wanted = new Map(tests.map(([number, values]) => [number, values.filter((value) =>
      this.choices.has(number) ? value === this.choices.get(number) :
        this.decisions[number].low <= value && value <= this.decisions[number].high)]));
    const reached = new Set([...wanted.values()].every((values) => values.length > 0) ? [this.all] : []);
    for (const open = [...reached]; open.length > 0 && !reached.has(ALL_DESIGNS);) {
      const node = open.pop();
      for (const {low, high, child, chosen} of node === NO_DESIGNS ? [] : this.edges(node)) {
        const values = wanted.get(this.nodes[node][0]);
        if (chosen && !reached.has(child) && (!values || values.some((value) => low <= value && value <= high))) {
          reached.add(child);
          open.push(child);
        }
      }
    }
    return reached.has(ALL_DESIGNS);
  }

  levelOf(node) {
    return node <= ALL_DESIGNS ? this.decisions.length : this.decisions[this.nodes[node][0]].level;
  }

  edges(node) {
    const [number, ...pairs] = this.nodes[node];
    const choice = this.choices.get(number);
    const edges = [];
    for (let at = 0, low = this.decisions[number].low; at < pairs.length; low = pairs[at] + 1, at += 2) {
      const high = pairs[at];
      edges.push({low, high, child: pairs[at + 1], chosen: choice === undefined || (low <= choice && choice <= high)});
    }
    return edges;
  }

  /** The edges that the choices leave to a node at this level. A node that lies deeper takes any value. */
  branches(node, level) {
    return this.levelOf(node) === level ? this.edges(node).filter((edge) => edge.chosen) :
      [{low: -Infinity, high: Infinity, child: node}];
  }

  /** For each decision, the intervals of values that fit the choices made for the others. */
  possibleValues() {
    const possible = this.decisions.map(() => []);
    // A path that skips a level leaves its decision free. `skippedUntil[l]` is the furthest jump that starts at l.
    const skippedUntil = [this.levelOf(this.all)];
    const reached = new Set([this.all]);
    for (let node = this.all; node > ALL_DESIGNS; --node) {
      for (const edge of reached.has(node) ? this.edges(node) : []) {
        if (this.weights[edge.child] > 0) {
          possible[this.nodes[node][0]].push(edge);
        }
        if (edge.chosen) {
          reached.add(edge.child);
        }
        if (edge.chosen && this.weights[edge.child] > 0) {
          const next = this.levelOf(node) + 1;
          skippedUntil[next] = Math.max(skippedUntil[next] || 0, this.levelOf(edge.child));
        }
      }
    }
    for (let level = 1; level < this.decisions.length; ++level) {
      skippedUntil[level] = Math.max(skippedUntil[level] || 0, skippedUntil[level - 1]);
    }
    return this.decisions.map((decision, number) =>
      decision.level < skippedUntil[decision.level] ? [decision] : possible[number]);
  }

  /**
   * A way through the diagram by which a remaining design ends in `goal` in each of the sets, or null. It lists the
   * decisions that the sets test, with their values, which are the `preferred` ones where it can.
   */
  search(sets, goal, preferred = []) {
    const seen = new Set();
    for (const open = [{nodes: [this.all, ...sets]}]; open.length > 0;) {
      const step = open.pop();
      const [design, ...members] = step.nodes;
      const key = String(step.nodes);
      const hasMissed = members.some((node) => node <= ALL_DESIGNS && node !== goal);
      if (!(this.weights[design] > 0) || seen.has(key) || hasMissed) {
        continue;
      }
      seen.add(key);
      if (members.every((node) => node === goal)) {
        const pairs = [];
        for (let at = step; at.before; at = at.before) {
          pairs.push(...at.pair ? [at.pair] : []);
        }
        return pairs;
      }
      const level = Math.min(...step.nodes.map((node) => this.levelOf(node)));
      const number = this.nodes[step.nodes.find((node) => this.levelOf(node) === level)][0];
      const isTested = members.some((node) => this.levelOf(node) === level);
      const edges = step.nodes.map((node) => this.branches(node, level));
      const lows = edges.flat().map(({low}) => low).filter(Number.isFinite);
      const values = this.choices.has(number) ? [this.choices.get(number)] :
        [...new Set(lows), ...number in preferred ? [preferred[number]] : []];
      for (const value of values) {
        const nodes = edges.map((list) => list.find((edge) => value <= edge.high).child);
        open.push({nodes, before: step, pair: isTested && [number, value]});
      }
    }
    return null;
  }

  /** Choices after which every remaining design lies in the set, or null if none does. */
  narrowTo(set, preferred) {
    return this.search([set], ALL_DESIGNS, preferred);
  }

  /** Whether some remaining design lies in none of the sets. */
  escapes(sets) {
    return this.search(sets, NO_DESIGNS) !== null;
  }

  /** Whether some remaining design lies inside a set, and whether some lies outside. */
  compare(set) {
    return {inside: this.narrowTo(set) !== null, outside: this.escapes([set])};
  }
}
