import { unlessInvalid } from "../binding.ts";
import { URL_PARTS } from "../protocol.ts";

export type UrlPart = (typeof URL_PARTS)[number];

const partsOf = (url: URL): string => URL_PARTS.map((name) => url[name]).join("\n");

/** The host's parser takes quadratic time over a host name that is not ASCII. No real one comes near this. */
const LONGEST_HOST = 2048;
/** As in Chrome. */
const LONGEST_URL = 2 * 1024 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the parser skips them.
const AUTHORITY = /^[\x00- ]*(?:(?:blob:[\x00- ]*)?(?:https?|wss?|ftp|file):[/\\]*|[/\\]{2,})([^/\\?#]*)/i;

function isTooLong(text: string): boolean {
  if (text.length > LONGEST_URL) return true;
  const authority = text.length > LONGEST_HOST ? AUTHORITY.exec(text.replace(/[\t\n\r]/g, ""))?.[1] : undefined;
  return authority !== undefined && authority.length - authority.lastIndexOf("@") > LONGEST_HOST;
}

export function parseUrl(input: string, base?: string): URL | undefined {
  if (isTooLong(`${input}`) || isTooLong(`${base}`)) return undefined;
  // Not `URL.canParse`: once it is hot, Node 20's misreads Latin-1 text.
  return unlessInvalid(() => new URL(input, base));
}

export function urlBinding() {
  return {
    parse(input: string, base: string | undefined): string | undefined {
      const url = parseUrl(input, base);
      return url && partsOf(url);
    },
    update(href: string, name: UrlPart, value: string): string | undefined {
      const url = parseUrl(name === "href" ? value : href);
      if (!url || !URL_PARTS.includes(name)) return undefined;
      if (`${value}`.length > LONGEST_URL) return undefined;
      if (name.startsWith("host") && `${value}`.length > LONGEST_HOST) return partsOf(url);
      return partsOf(Object.assign(url, { [name]: value }));
    },
  };
}
