// Our players' estimates and candidate actions, as arena/report/debug_trace.py encodes them.

import { decodeTracks, decompress } from "./decoding.js";
import { createElement, getDistance, LIGHT, PLAYER_RADIUS, TEAM_SIZE } from "./drawing.js";

const BALL_ITEM = 2 * TEAM_SIZE; // a player's estimates are the teammates, opponents and ball
const ITEM_COUNT = BALL_ITEM + 1;
const MAX_AGE = 30; // cycles; an unknown object has a negative age
const RECENT_AGE = 3;
const UNTARGETED_ACTIONS = ["wait", "find ball"];
const COLUMNS = ["action", "rule", "P", "value", "expected"];

const formatPercent = (fraction) => `${Math.round(100 * fraction)}%`;

/** Return no element or one, which is reused so that it stays open from frame to frame. */
function createFormulaList(formulas) {
  const lines = formulas.map((formula) => createElement("p.formula", formula));
  const summary = createElement("summary", "Combined attributes");
  return lines.length ? [createElement("details", summary, ...lines)] : [];
}

export class DebugOverlay {
  static async decode(trace) {
    const { side, rules, formulas = [], aims: actionNames } = trace;
    const tracks = await decodeTracks(trace.tracks);
    const candidates = await decompress(trace.options).json();
    const firstIndex = side > 0 ? 0 : TEAM_SIZE;
    return Object.assign(new DebugOverlay(), {
      rules,
      formulaList: createFormulaList(formulas),
      actionNames,
      tracks,
      candidates,
      firstIndex,
    });
  }

  hasPlayer(playerIndex) {
    return playerIndex >= this.firstIndex && playerIndex < this.firstIndex + TEAM_SIZE;
  }

  getSnapshot(frame, playerIndex) {
    const { places: positions, ages, aim: actionTypes, target } = this.tracks;
    const selfItem = playerIndex - this.firstIndex;
    const estimates = Array.from({ length: ITEM_COUNT }, (_, item) => {
      const index = selfItem * ITEM_COUNT + item;
      return { item, pos: positions.getPoint(frame, index), age: ages.get(frame, index) };
    });
    return {
      self: estimates[selfItem],
      ball: estimates[BALL_ITEM],
      others: estimates
        .slice(0, BALL_ITEM)
        .filter(({ item, age }) => item !== selfItem && age >= 0),
      action: this.actionNames[actionTypes.get(frame, selfItem)],
      target: target.getPoint(frame, selfItem),
      candidates: this.candidates[`${frame} ${selfItem}`] ?? [],
    };
  }

  /** Draw estimates as rings that fade with age. A line joins a teammate to its ring. */
  draw(replay, playerIndex) {
    const { canvas, frame } = replay;
    const { self, ball, others, action, target, candidates } = this.getSnapshot(frame, playerIndex);
    for (const { item, pos, age } of others) {
      const isTeammate = item < TEAM_SIZE;
      const stroke = replay.getColour(isTeammate ? playerIndex : TEAM_SIZE - this.firstIndex);
      const style = { stroke, alpha: 1 - (0.7 * age) / MAX_AGE, width: 0.18, dash: [0.4, 0.45] };
      canvas.drawCircle(pos, PLAYER_RADIUS + 0.25, style);
      if (isTeammate) {
        canvas.drawLine([pos, replay.getPosition(this.firstIndex + item)], { stroke, alpha: 0.3 });
      }
    }
    if (ball.age >= 0) canvas.drawCircle(ball.pos, 0.9, { stroke: LIGHT, dash: [0.3, 0.35] });

    for (const { x, y, chosen, odds: probability } of candidates) {
      const alpha = chosen ? 1 : 0.2 + 0.4 * probability;
      const style = { stroke: LIGHT, width: chosen ? 0.4 : 0.16, alpha };
      canvas.drawLine([ball.pos, { x, y }], style);
      canvas.drawCircle({ x, y }, 0.35, { ...style, fill: LIGHT });
    }
    if (!candidates.length && !UNTARGETED_ACTIONS.includes(action)) {
      canvas.drawLine([self.pos, target], { stroke: LIGHT, width: 0.2, dash: [0.1, 0.6] });
      canvas.drawCircle(target, 0.35, { fill: LIGHT });
    }
  }

  /** Return the elements of the side panel. */
  renderPanel({ frame, tracks }, playerIndex) {
    const { self, ball, others, action, candidates } = this.getSnapshot(frame, playerIndex);
    const ballError = getDistance(ball.pos, tracks.ball.getPoint(frame)).toFixed(1);
    const selfError = getDistance(self.pos, tracks.players.getPoint(frame, playerIndex)).toFixed(1);
    const ballAge = `${ball.age}${ball.age === MAX_AGE ? " or more" : ""}`;
    const recentCount = others.filter(({ age }) => age <= RECENT_AGE).length;
    const sentences = [
      ball.age < 0 ? "Ball unknown. " : `Ball: age ${ballAge}, error ${ballError} m. `,
      self.age < 0 ? "" : `Own position: error ${selfError} m. `,
      `Rings show ${others.length} players, ${recentCount} of them sensed recently.`,
    ];
    const elements = [createElement("h3", "Estimates"), createElement("p.errors", ...sentences)];
    if (!candidates.some(({ chosen }) => chosen)) {
      elements.push(createElement("h3", "Action"), createElement("p", action));
    }
    return candidates.length ? [...elements, ...this.renderCandidates(candidates)] : elements;
  }

  renderCandidates(candidates) {
    const createRow = (selector, tag, texts) =>
      createElement(selector, ...texts.map((text) => createElement(tag, text)));
    const table = createElement("table", createRow("tr", "th", COLUMNS));
    for (const candidate of candidates) {
      const { chosen, rule, odds: probability, worth: value, value: expected } = candidate;
      const numbers = [formatPercent(probability), value.toFixed(3), expected.toFixed(3)];
      const texts = [this.formatAction(candidate), rule < 0 ? "" : rule + 1, ...numbers];
      const row = table.appendChild(createRow(chosen ? "tr.chosen" : "tr", "td", texts));
      if (rule >= 0) row.title = this.formatRule(rule);
    }
    const passes = candidates.filter(({ rule }) => rule >= 0);
    const pass = passes.find(({ chosen }) => chosen) ?? passes[0];
    return [createElement("h3", "Candidates"), table, ...(pass ? this.renderRule(pass) : [])];
  }

  renderRule(pass) {
    const { odds: probabilities, support } = this.rules[pass.rule];
    const classes = Object.entries(probabilities).map(([name, p]) => `${name} ${formatPercent(p)}`);
    const evidence = classes.join(", ") + (support ? `, learned from ${support} passes` : "");
    return [
      createElement("h3", `Rule ${pass.rule + 1} scored the ${this.formatAction(pass)}`),
      createElement("p.rule", this.formatRule(pass.rule), createElement("div.muted", evidence)),
      ...this.formulaList,
    ];
  }

  formatAction({ aim: actionType, receiver }) {
    return this.actionNames[actionType] + (receiver ? ` to ${receiver}` : "");
  }

  formatRule(index) {
    const { text, terms, then } = this.rules[index]; // release 0.1.0 stored no text
    if (text) return text;
    return terms.length ? `IF ${terms.join(" AND ")} THEN ${then}` : `ELSE ${then}`;
  }
}
