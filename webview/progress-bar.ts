import type { Progress } from '../engine/core/progress.js';
import { h } from '../views/dom/h.js';
import { button } from './toolkit.js';

/** Work that ends sooner shows nothing, so that a changed option neither flickers nor waits for a repaint. */
const QUIET_MS = 400;

export class ProgressBar {
  readonly element = h('div', { class: 'progress', hidden: true });
  readonly #stage = h('span', { role: 'status' });
  readonly #meter = h('progress', { 'aria-label': 'Progress' });
  #timer?: ReturnType<typeof setTimeout>;

  constructor(cancel: () => void) {
    this.element.append(this.#meter, this.#stage, button('Cancel', cancel, {}));
  }

  show(progress: Progress | null): void {
    if (!progress) {
      clearTimeout(this.#timer);
      [this.#timer, this.element.hidden] = [undefined, true];
      return;
    }
    this.#timer ??= setTimeout(() => (this.element.hidden = false), QUIET_MS);
    this.#stage.textContent = progress.stage;
    if (progress.fraction === undefined) this.#meter.removeAttribute('value');
    else this.#meter.value = progress.fraction;
  }
}
