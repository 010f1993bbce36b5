// What a browser's database holds, as JSON: a map or a typed array is `{ "$": its class, "items": [...] }`.

export function toTypedJson(value) {
  const tagged = (_, part) =>
    part instanceof Map || ArrayBuffer.isView(part) ? { $: part.constructor.name, items: [...part] } : part;
  return JSON.stringify(value, tagged);
}

/** It names nothing outside itself, so a page can be given it to run. */
export function fromTypedJson(text: string) {
  return JSON.parse(text, (_, part) => (part?.$ ? new globalThis[part.$](part.items) : part));
}
