// Building elements. A string is always text, never markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's content. If that removes the focus, the screen's board takes it: the whole
 * board, so that a second Enter taps no square.
 */
export function fill(element: Element, ...children: Child[]): void {
  const hadFocus = element !== document.activeElement && element.contains(document.activeElement);
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  if (hadFocus && !element.contains(document.activeElement)) {
    document.querySelector<HTMLElement>(".grid")?.focus({ preventScroll: true });
  }
}

export function classes(names: Record<string, boolean | undefined>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}
