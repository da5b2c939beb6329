// Plays back one match, as arena/report/replay.py encodes it.

import { DebugOverlay } from "./debug_overlay.js";
import { decodeTracks } from "./decoding.js";
import {
  createElement,
  DARK,
  getDistance,
  LIGHT,
  PitchCanvas,
  PLAYER_RADIUS,
  TEAM_SIZE,
} from "./drawing.js";

const FLAGS = { present: 1, goalie: 2, kicking: 4, tackling: 8 };
const FRAMES_PER_SECOND = 10;
const LEAD_IN_FRAMES = 40; // shown before a goal or a shot
const TRAIL_FRAMES = 8;
const CLICK_RADIUS = 3; // metres
const VIEW_RADIUS = 130; // metres: more than the diagonal of the pitch
const MAX_STEP = 4; // metres in a frame; a longer step is a move by the referee

const getTeamIndex = (playerIndex) => Math.floor(playerIndex / TEAM_SIZE);
const getUnum = (playerIndex) => (playerIndex % TEAM_SIZE) + 1;

export class Replay {
  playhead = 0; // in frames, with a fraction during playback
  animation = null;

  static async load(section) {
    const data = JSON.parse(section.querySelector("script").textContent);
    const overlay = data.debug_trace && (await DebugOverlay.decode(data.debug_trace));
    return new Replay(section, data, await decodeTracks(data.tracks), overlay);
  }

  constructor(section, data, tracks, overlay) {
    Object.assign(this, { section, data, tracks, overlay, lastFrame: tracks.time.frameCount - 1 });
    this.query = (selector) => section.querySelector(selector);
    this.canvas = new PitchCanvas(this.query("canvas"), this.query(".pitch .field"));
    const style = getComputedStyle(section);
    this.colours = ["--left", "--right"].map((name) => style.getPropertyValue(name));
    this.addListeners();
    this.draw();
  }

  get frame() {
    return Math.floor(this.playhead);
  }

  addListeners() {
    this.section.addEventListener("click", ({ target }) => {
      const { action, frame } = target.closest("[data-action], [data-frame]")?.dataset ?? {};
      if (action) this[action]();
      if (frame) this.playEvent(Number(frame));
    });
    this.query("input").addEventListener("input", ({ target }) => this.seek(Number(target.value)));
    this.query(".player").addEventListener("change", () => this.draw());
    this.query("canvas").addEventListener("click", (event) => this.selectClickedPlayer(event));
    new ResizeObserver(() => this.draw()).observe(this.query("canvas"));
  }

  // Controls. A button's data-action names one of these methods.

  togglePlayback() {
    if (this.animation) return this.pause();
    if (this.frame === this.lastFrame) this.playhead = 0;
    this.query(".controls .main").textContent = "Pause";
    const makeCallback = (previousTime) => (time) => {
      const speed = FRAMES_PER_SECOND * this.query(".speed").value;
      this.animation = requestAnimationFrame(makeCallback(time));
      this.seek(this.playhead + (speed * (time - (previousTime ?? time))) / 1000);
      if (this.frame === this.lastFrame) this.pause();
    };
    this.animation = requestAnimationFrame(makeCallback());
  }

  pause(frame = this.frame) {
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.query(".controls .main").textContent = "Play";
    this.seek(frame);
  }

  seek(playhead) {
    this.playhead = Math.max(0, Math.min(playhead, this.lastFrame));
    this.draw();
  }

  stepBack() {
    this.pause(this.frame - 1);
  }

  stepForward() {
    this.pause(this.frame + 1);
  }

  get goalLeadIns() {
    return this.data.goals.map((frame) => Math.max(0, frame - LEAD_IN_FRAMES));
  }

  seekNextGoal() {
    this.seek(this.goalLeadIns.find((start) => start > this.frame) ?? this.goalLeadIns[0]);
  }

  seekPreviousGoal() {
    const limit = this.frame - (this.animation ? LEAD_IN_FRAMES : 0); // skips a goal being played
    this.seek(this.goalLeadIns.findLast((start) => start < limit) ?? this.goalLeadIns.at(-1));
  }

  seekNextPass() {
    const passes = this.data.passes.filter(([, passer]) => this.overlay.hasPlayer(passer));
    if (!passes.length) return;
    const [frame, passer] = passes.find(([frame]) => frame > this.frame) ?? passes[0];
    this.query(".player").value = passer;
    this.pause(frame);
  }

  playEvent(frame) {
    this.seek(frame - LEAD_IN_FRAMES);
    this.query(".viewer").scrollIntoView({ block: "nearest", behavior: "smooth" });
    if (!this.animation) this.togglePlayback();
  }

  selectClickedPlayer(event) {
    const pos = this.canvas.getClickPosition(event);
    const isHit = (index) => getDistance(this.getPosition(index), pos) < CLICK_RADIUS;
    this.query(".player").value = this.findNearestPlayer(pos, isHit) ?? "";
    this.draw();
  }

  // The state at the playhead. A player index is 0 to 21, the left team first.

  hasFlag(playerIndex, flag) {
    return Boolean(this.tracks.flags.get(this.frame, playerIndex) & flag);
  }

  listPresentPlayers() {
    return [...Array(2 * TEAM_SIZE).keys()].filter((index) => this.hasFlag(index, FLAGS.present));
  }

  /** Return point `index` of `track`, interpolated between the frames around the playhead. */
  getPosition(index, track = this.tracks.players) {
    const from = track.getPoint(this.frame, index);
    const to = track.getPoint(Math.min(this.frame + 1, this.lastFrame), index);
    const fraction = getDistance(from, to) < MAX_STEP ? this.playhead - this.frame : 0;
    return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
  }

  findNearestPlayer(pos, predicate) {
    const measure = (index) => getDistance(this.getPosition(index), pos);
    const indexes = this.listPresentPlayers().filter(predicate);
    return indexes.sort((a, b) => measure(a) - measure(b))[0];
  }

  getSelectedPlayer() {
    const { value } = this.query(".player");
    if (value !== "ball") return value ? Number(value) : undefined;
    const ball = this.tracks.ball.getPoint(this.frame);
    return this.findNearestPlayer(ball, (index) => this.overlay.hasPlayer(index));
  }

  getColour(playerIndex) {
    return this.colours[getTeamIndex(playerIndex)];
  }

  // Rendering

  draw() {
    const selected = this.getSelectedPlayer();
    this.canvas.clear();
    if (selected !== undefined) this.drawViewCone(selected);
    if (this.overlay?.hasPlayer(selected)) this.overlay.draw(this, selected);
    const drawOrder = this.listPresentPlayers().sort((a, b) => (a === selected) - (b === selected));
    for (const index of drawOrder) this.drawPlayer(index);
    this.drawBall();
    this.updateScoreboard();
    this.updatePanel(selected);
  }

  drawViewCone(index) {
    const { canvas, frame, tracks } = this;
    const face = tracks.body.get(frame, index) + tracks.neck.get(frame, index);
    const [pos, span] = [this.getPosition(index), tracks.view.get(frame, index)];
    canvas.drawArc(pos, VIEW_RADIUS, face, span, { fill: LIGHT, alpha: 0.07 });
    canvas.drawCircle(pos, PLAYER_RADIUS + 0.8, { stroke: LIGHT, width: 0.2 });
  }

  drawPlayer(index) {
    const [pos, colour] = [this.getPosition(index), this.getColour(index)];
    const [fill, textColour] = this.hasFlag(index, FLAGS.goalie) ? [DARK, colour] : [colour, DARK];
    const alpha = this.hasFlag(index, FLAGS.tackling) ? 0.5 : 1;
    const stroke = this.hasFlag(index, FLAGS.kicking) ? LIGHT : textColour;
    const body = this.tracks.body.get(this.frame, index);
    this.canvas.drawCircle(pos, PLAYER_RADIUS, { fill, stroke, alpha });
    this.canvas.drawArc(pos, PLAYER_RADIUS + 0.3, body, 50, { stroke: LIGHT, width: 0.28, alpha });
    this.canvas.drawLabel(getUnum(index), pos, textColour);
  }

  drawBall() {
    const trail = [this.getPosition(0, this.tracks.ball)];
    for (let frame = this.frame; frame >= Math.max(0, this.frame - TRAIL_FRAMES); frame--) {
      const pos = this.tracks.ball.getPoint(frame);
      if (getDistance(pos, trail.at(-1)) > MAX_STEP) break;
      trail.push(pos);
    }
    this.canvas.drawLine(trail, { stroke: LIGHT, width: 0.3, alpha: 0.3 });
    this.canvas.drawCircle(trail[0], 0.55, { fill: LIGHT, stroke: DARK });
  }

  updateScoreboard() {
    const { frame, tracks, query } = this;
    const [, mode, side] = this.data.modes.findLast(([start]) => start <= frame);
    query(".clock").textContent = `cycle ${tracks.time.get(frame)}`;
    query(".score").textContent = `${tracks.score.get(frame, 0)}:${tracks.score.get(frame, 1)}`;
    Object.assign(query(".mode"), { textContent: mode, className: `mode ${side}` });
    query("input").value = frame;
  }

  updatePanel(index) {
    const [panel, hasTrace] = [this.query(".debug"), Boolean(this.overlay?.hasPlayer(index))];
    panel.classList.toggle("open", hasTrace);
    if (index === undefined) {
      const subject = this.overlay ? "estimates and candidate actions" : "view and stamina";
      return panel.replaceChildren(
        createElement("span.muted", `Click a player for its ${subject}.`),
      );
    }
    const name = createElement(
      "b",
      `${this.data.names[getTeamIndex(index)]} no. ${getUnum(index)}`,
    );
    const stamina = this.tracks.stamina.get(this.frame, index);
    panel.replaceChildren(createElement("p", name, ` · stamina ${stamina}`));
    if (hasTrace) panel.append(...this.overlay.renderPanel(this, index));
  }
}
