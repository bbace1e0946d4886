// Draws the points, and turns screen positions into phrases.
const MARGIN = 30;
const MOST_LABELS = 120;

export class Plot {
  points = [];
  selected = new Set();
  lasso = [];
  view = { x: 0.5, y: 0.5, zoom: 1 };
  #isDue = false;

  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.draw()).observe(canvas);
    new MutationObserver(() => this.draw()).observe(document.documentElement, { attributes: true });
  }

  get #scale() {
    const { clientWidth, clientHeight } = this.canvas;
    return [clientWidth, clientHeight].map((side) => (side - 2 * MARGIN) * this.view.zoom);
  }

  /** Give every point its place on the screen, and return those that are on it. */
  visible() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [across, down] = this.#scale;
    return this.points.filter((point) => {
      point.left = (point.x - this.view.x) * across + width / 2;
      point.top = (point.y - this.view.y) * down + height / 2;
      return point.left >= 0 && point.left <= width && point.top >= 0 && point.top <= height;
    });
  }

  pan(right, down) {
    this.view.x -= right / this.#scale[0];
    this.view.y -= down / this.#scale[1];
    this.draw();
  }

  /** What lies at the given place on the screen stays there. */
  zoom(by, left = this.canvas.clientWidth / 2, top = this.canvas.clientHeight / 2) {
    const offset = [left - this.canvas.clientWidth / 2, top - this.canvas.clientHeight / 2];
    this.pan(-offset[0], -offset[1]);
    this.view.zoom = Math.min(Math.max(this.view.zoom * by, 1), 400);
    this.pan(...offset);
  }

  nearest(left, top) {
    let [found, least] = [null, 10];
    for (const point of this.points) {
      const distance = Math.hypot(point.left - left, point.top - top);
      if (distance < least) [found, least] = [point, distance];
    }
    return found;
  }

  inLasso() {
    const outline = this.#outline();
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    return this.visible().filter(({ left, top }) => context.isPointInPath(outline, left, top));
  }

  draw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#paint();
    });
  }

  #outline() {
    const outline = new Path2D();
    for (const corner of this.lasso) outline.lineTo(...corner);
    return outline;
  }

  #paint() {
    const { canvas, selected } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const visible = this.visible();
    const radius = Math.min(Math.max(130 / Math.sqrt(visible.length), 0.8), 5);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.strokeStyle = colour("muted");
    for (const point of visible) {
      context.globalAlpha = !selected.size || selected.has(point) ? 0.9 : 0.25;
      context.fillStyle = point.colour ?? colour("muted");
      if (radius < 1.5) {
        context.fillRect(point.left - radius, point.top - radius, 2 * radius, 2 * radius);
        continue;
      }
      context.beginPath();
      context.arc(point.left, point.top, radius + selected.has(point), 0, 2 * Math.PI);
      context[point.group ? "fill" : "stroke"]();
    }
    context.globalAlpha = 1;
    context.font = `12px ${style.fontFamily}`;
    Object.assign(context, { fillStyle: colour("ink"), strokeStyle: colour("paper"), lineWidth: 3 });
    this.#label(context, visible, radius);
    Object.assign(context, { strokeStyle: colour("accent"), lineWidth: 1.5 });
    context.stroke(this.#outline());
  }

  /** Points come most mentioned first, and each gets a label if there is room. */
  #label(context, visible, radius) {
    const room = Math.max(26 / this.view.zoom, 2);
    const taken = [];
    context.lineJoin = "round";
    for (const { text, left, top } of visible.slice(0, 3000)) {
      const words = text.length > 30 ? `${text.slice(0, 28)}…` : text;
      const box = { left: left + radius + 2, right: left + radius + words.length * 6.3, top };
      const overlaps = (other) =>
        Math.abs(other.top - top) < 13 + room && other.left < box.right + room && box.left < other.right + room;
      if (box.right > this.canvas.clientWidth || taken.some(overlaps)) continue;
      context.strokeText(words, box.left, top + 4);
      context.fillText(words, box.left, top + 4);
      if (taken.push(box) >= MOST_LABELS) return;
    }
  }
}
