import parser from "@pkgjs/parseargs";

export const { parseArgs } = parser;
