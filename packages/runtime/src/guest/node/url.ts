import ported from "unenv/node/url";
import punycode from "./punycode.ts";

const url = ported as typeof import("node:url");
const { format, urlToHttpOptions } = url;

/** Empty for a domain that is not valid. */
function domainToASCII(domain: string): string {
  const probe = new URL("ws://invalid");
  const other = new URL("ws://other.invalid");
  probe.hostname = other.hostname = `${domain}`;
  return probe.hostname === other.hostname ? probe.hostname : "";
}

export default Object.assign(url, {
  domainToASCII,
  domainToUnicode: (domain: string): string => punycode.toUnicode(domainToASCII(domain)),
  format(given: URL, options?: { unicode?: boolean }): string {
    if (!(given instanceof URL && options?.unicode)) return format(given, options);
    const href = format(given, { ...options, unicode: false });
    const host = href.indexOf("/", given.protocol.length + 2) + 1 || href.length;
    const at = href.lastIndexOf(given.hostname, host - given.host.length);
    return href.slice(0, at) + punycode.toUnicode(given.hostname) + href.slice(at + given.hostname.length);
  },
  urlToHttpOptions(given: URL): object {
    const options: Record<string, unknown> = { __proto__: null, ...urlToHttpOptions(given) };
    for (const key of ["port", "auth"]) if (options[key] === undefined) delete options[key];
    return options;
  },
});
