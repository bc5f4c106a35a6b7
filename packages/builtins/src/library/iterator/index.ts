import "./iterator.ts";
import "./helper.ts";
import "./lazy.ts";
import "./eager.ts";
import "./combine.ts";
import "./string-iterator.ts";
import "./async-iterator.ts";
