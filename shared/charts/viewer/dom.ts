export type Child = Node | string | false | undefined;

type Attributes = Record<string, string | number | boolean | undefined>;

/** Every element is made here. A string child becomes a text node, so no text from a figure can act as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(label: Child, attributes: Attributes, onClick: () => void): HTMLButtonElement {
  const element = h('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onClick);
  return element;
}

export function section(title: string, remark: Child, ...content: Child[]): HTMLElement {
  const head = h('div', { class: 'section-head' }, h('h2', {}, title), h('span', { class: 'remark' }, remark));
  return h('section', {}, head, ...content);
}

/** A part of the page. One that depends on its width or the theme's colours is drawn once it is in the document. */
export interface Part {
  element: HTMLElement;
  draw?(): void;
  destroy?(): void;
}

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
