/** Builds elements without parsing markup, so that text stays text under any Content-Security-Policy. */

export type Child = Node | string | null | undefined | false;

/** Attributes by name. `true` sets an empty one; `false` and `undefined` leave it out. */
export type Attributes = Record<string, string | number | boolean | undefined>;

/** Makes an element. Style it by class, or through `element.style`: a `style` attribute is blocked. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Replaces an element's children, skipping the absent ones. */
export function fill(element: ParentNode, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Writes text only if it differs, so that a call in every frame causes no layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const sheets = new Map<string, CSSStyleSheet>();

/** Adds CSS to a shadow root as an adopted sheet. Each text is parsed once for all roots. */
export function adopt(root: ShadowRoot, css: string): void {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
}

/** What to tell a user about anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
