/** https://tc39.es/ecma262/#sec-additional-properties-of-the-string.prototype-object */

import { StringPrototype } from "../intrinsics.ts";
import { defineMethods } from "../operations/define.ts";
import { replaceText } from "./patterns.ts";
import { thisText } from "./this-text.ts";

function CreateHTML(
  receiver: unknown,
  method: string,
  tag: string,
  attribute = "",
  value: unknown = undefined,
): string {
  const text = thisText(receiver, method);
  const setting = attribute === "" ? "" : ` ${attribute}="${replaceText(`${value}`, '"', "&quot;", true)}"`;
  return `<${tag}${setting}>${text}</${tag}>`;
}

defineMethods(StringPrototype, {
  anchor(this: unknown, value: unknown): string {
    return CreateHTML(this, "anchor", "a", "name", value);
  },
  big(this: unknown): string {
    return CreateHTML(this, "big", "big");
  },
  blink(this: unknown): string {
    return CreateHTML(this, "blink", "blink");
  },
  bold(this: unknown): string {
    return CreateHTML(this, "bold", "b");
  },
  fixed(this: unknown): string {
    return CreateHTML(this, "fixed", "tt");
  },
  fontcolor(this: unknown, value: unknown): string {
    return CreateHTML(this, "fontcolor", "font", "color", value);
  },
  fontsize(this: unknown, value: unknown): string {
    return CreateHTML(this, "fontsize", "font", "size", value);
  },
  italics(this: unknown): string {
    return CreateHTML(this, "italics", "i");
  },
  link(this: unknown, value: unknown): string {
    return CreateHTML(this, "link", "a", "href", value);
  },
  small(this: unknown): string {
    return CreateHTML(this, "small", "small");
  },
  strike(this: unknown): string {
    return CreateHTML(this, "strike", "strike");
  },
  sub(this: unknown): string {
    return CreateHTML(this, "sub", "sub");
  },
  sup(this: unknown): string {
    return CreateHTML(this, "sup", "sup");
  },
});
