/** Where an embedded element's links and snippets lead. */

/** The script as the site serves it. A bundler gives it another name, and webpack the path that it had on disk. */
const SERVED_SCRIPT = /^(?!file:)[^?#]*\/element\.[jt]s([?#]|$)/;

export interface Addresses {
  /** The page that opens links, without a fragment. */
  siteUrl: string;
  /** The script that defines the element. Empty where it exists only inside a bundle. */
  scriptUrl: string;
}

/** `site` is the element's attribute. In a bundle and without it, the only page known to play a link is this one. */
export function addressesOf(moduleUrl: string, site: string | null, pageUrl: string): Addresses {
  const served = SERVED_SCRIPT.test(moduleUrl);
  const siteUrl = served ? new URL(site ?? "./", moduleUrl) : new URL(site ?? "", pageUrl);
  siteUrl.hash = "";
  const bundledScript = site === null ? "" : new URL("element.js", siteUrl).href;
  return { siteUrl: siteUrl.href, scriptUrl: served ? moduleUrl : bundledScript };
}
