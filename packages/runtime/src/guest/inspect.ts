import extracted from "node-inspect-extracted";

type Util = typeof import("node:util");

export const { inspect, format, formatWithOptions, stripVTControlCharacters, getStringWidth } =
  extracted as unknown as Util & {
    getStringWidth(text: string): number;
  };
