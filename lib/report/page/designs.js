/* exported Remaining */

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

  /** Whether the choices leave one of these values to a decision. */
  allows(number, values) {
    return !this.choices.has(number) || values.includes(this.choices.get(number));
  }

  /** Whether some remaining design has all these pairs of a decision's number and a value. */
  admits(pairs) {
    return pairs.every(([number, value]) => this.allows(number, [value])) &&
      new Remaining(this, new Map([...this.choices, ...pairs])).count > 0;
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

  /** Whether some remaining design lies inside a set, and whether some lies outside. */
  compare(set) {
    const found = {inside: false, outside: false};
    const seen = new Set();
    const open = [[this.all, set]];
    while (open.length > 0 && !(found.inside && found.outside)) {
      const [design, member] = open.pop();
      const key = design * this.nodes.length + member;
      if (!(this.weights[design] > 0) || seen.has(key)) {
        continue;
      }
      seen.add(key);
      if (member <= ALL_DESIGNS) {
        found[member === NO_DESIGNS ? 'outside' : 'inside'] = true;
        continue;
      }
      const level = Math.min(this.levelOf(design), this.levelOf(member));
      const branches = (node) => this.levelOf(node) === level ? this.edges(node).filter((edge) => edge.chosen) :
        [{low: -Infinity, high: Infinity, child: node}];
      const [left, right] = [branches(design), branches(member)];
      for (let a = 0, b = 0; a < left.length && b < right.length; left[a].high < right[b].high ? ++a : ++b) {
        if (left[a].low <= right[b].high && right[b].low <= left[a].high) {
          open.push([left[a].child, right[b].child]);
        }
      }
    }
    return found;
  }
}
