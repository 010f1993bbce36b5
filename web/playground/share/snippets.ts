/** The HTML that embeds a link in another page. */

export interface Embedding {
  siteUrl: string;
  scriptUrl: string;
  /** Without its `#`. */
  fragment: string;
  title: string;
  loop: boolean;
  /** Every control, not only an embed's usual few. */
  allControls: boolean;
}

function attribute(name: string, value: string): string {
  const entities: Record<string, string> = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };
  return `${name}="${value.replace(/[&"<>]/g, (sign) => entities[sign])}"`;
}

export function frameSnippet({ siteUrl, fragment, title, loop, allControls }: Embedding): string {
  const address = `${siteUrl}#${fragment}&embed=1${loop ? "&loop=1" : ""}${allControls ? "&controls=all" : ""}`;
  const rest = 'width="720" height="450" loading="lazy" allow="gamepad; fullscreen"';
  return `<iframe ${attribute("title", title)} ${rest} ${attribute("src", address)}></iframe>`;
}

export function elementSnippet({ siteUrl, scriptUrl, fragment, loop, allControls }: Embedding): string {
  const builtIn = new URLSearchParams(fragment).get("scenario");
  const source = builtIn ? attribute("scenario", builtIn) : attribute("src", `${siteUrl}#${fragment}`);
  const options = `${loop ? " loop" : ""}${allControls ? ' controls="all"' : ""}`;
  const script = `<script type="module" ${attribute("src", scriptUrl)}></script>`;
  return `${script}\n<surefoot-playground${options} ${source}></surefoot-playground>`;
}
