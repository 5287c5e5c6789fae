import type { Canvas } from '../charts/chart.js';

/** For paper and for saved images, whatever the screen's theme. */
export const PAPER: Omit<Canvas, 'width'> = {
  scheme: 'light',
  font: 'Helvetica, Arial, sans-serif',
  text: '#1f2328',
  background: '#ffffff',
};

/** The room and the theme that an element has now. Light text means a dark theme. */
export function canvasOf(element: HTMLElement): Canvas {
  const { color, fontFamily, outlineColor } = getComputedStyle(element);
  const [red = 0, green = 0, blue = 0] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const scheme = 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? 'dark' : 'light';
  // The style sheet passes the page's background as the outline's colour, which the browser resolves for us.
  return { width: element.clientWidth, scheme, font: fontFamily, text: color, background: outlineColor };
}

export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ['data-vscode-theme-id', 'data-vscode-theme-kind'] });
  signal.addEventListener('abort', () => observer.disconnect());
  for (const query of ['(prefers-color-scheme: dark)', '(forced-colors: active)'])
    matchMedia(query).addEventListener('change', changed, { signal });
}
