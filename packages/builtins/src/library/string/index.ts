import "./constructor.ts";
import "./characters.ts";
import "./search.ts";
import "./patterns.ts";
import "./unicode.ts";
import "./html.ts";
import "./uri.ts";
