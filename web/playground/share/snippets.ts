/** The HTML that embeds a link in another page. */

export interface Embedding {
  siteUrl: string;
  /** Empty where the element is in a bundle, whose pages need no other script. */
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
  const size = 'width="100%" height="450" style="max-width: 720px; border: 0"';
  const rest = `${size} loading="lazy" allow="gamepad; fullscreen"`;
  return `<iframe ${attribute("title", title)} ${rest} ${attribute("src", address)}></iframe>`;
}

export function elementSnippet({ siteUrl, scriptUrl, fragment, loop, allControls }: Embedding): string {
  const builtIn = new URLSearchParams(fragment).get("scenario");
  const source = builtIn ? attribute("scenario", builtIn) : attribute("src", `${siteUrl}#${fragment}`);
  const options = `${loop ? " loop" : ""}${allControls ? ' controls="all"' : ""}`;
  const script = scriptUrl && `<script type="module" ${attribute("src", scriptUrl)}></script>\n`;
  return `${script}<surefoot-playground${options} ${source}></surefoot-playground>`;
}
