// Drawing primitives. Positions are {x, y} in metres from the centre spot; angles are in degrees.

export const TEAM_SIZE = 11;
export const PLAYER_RADIUS = 1.25;
export const DARK = "#101715";
export const LIGHT = "#ffffff";

const toRadians = (degrees) => (degrees * Math.PI) / 180;
export const getDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Create the element that `selector` ("tag.class") names. String children are never markup. */
export function createElement(selector, ...children) {
  const [tag, className = ""] = selector.split(".");
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** A canvas with the coordinates of the SVG pitch `field`, which lies under it. */
export class PitchCanvas {
  constructor(element, field) {
    this.element = element;
    this.viewBox = field.viewBox.baseVal;
    this.context = element.getContext("2d");
  }

  clear() {
    const { element, viewBox, context } = this;
    element.width = element.clientWidth * devicePixelRatio; // resizing clears a canvas
    element.height = element.clientHeight * devicePixelRatio;
    const scale = element.width / viewBox.width;
    context.setTransform(scale, 0, 0, scale, -viewBox.x * scale, -viewBox.y * scale);
    context.lineCap = "round";
  }

  getClickPosition({ offsetX, offsetY }) {
    const scale = this.viewBox.width / this.element.clientWidth;
    return { x: this.viewBox.x + offsetX * scale, y: this.viewBox.y + offsetY * scale };
  }

  #paintPath({ fill, stroke, width = 0.15, alpha = 1, dash = [] }) {
    const { context } = this;
    context.setLineDash(dash);
    Object.assign(context, { globalAlpha: alpha, lineWidth: width });
    if (fill) Object.assign(context, { fillStyle: fill }).fill();
    if (stroke) Object.assign(context, { strokeStyle: stroke }).stroke();
    context.beginPath();
  }

  drawArc({ x, y }, radius, direction, span, style) {
    if (style.fill && span < 360) this.context.moveTo(x, y);
    const start = toRadians(direction - span / 2);
    this.context.arc(x, y, radius, start, start + toRadians(span));
    this.#paintPath(style);
  }

  drawCircle(centre, radius, style) {
    this.drawArc(centre, radius, 0, 360, style);
  }

  drawLine(points, style) {
    for (const { x, y } of points) this.context.lineTo(x, y);
    this.#paintPath(style);
  }

  drawLabel(text, { x, y }, colour) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.scale(0.1, 0.1); // browsers enforce a minimum font size
    Object.assign(context, { globalAlpha: 1, fillStyle: colour, textAlign: "center" });
    context.font = "700 14px system-ui, sans-serif";
    context.fillText(text, 0, 5);
    context.restore();
  }
}
