export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** An element. Text stays text; a function is a listener for the event that its key names. */
export function h<Tag extends string>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element as Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement;
}

/** Replaces an element's children. If one of them had the focus, its successor with the same `data-key` gets it. */
export function fill(element: Element, ...children: Child[]): void {
  const focused = element.firstChild && element.querySelector<HTMLElement>('[data-key]:focus-within')?.dataset.key;
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  if (!focused) return;
  const successor = [...element.querySelectorAll<HTMLElement>('[data-key]')].find((e) => e.dataset.key === focused);
  successor?.focus({ preventScroll: true });
}
