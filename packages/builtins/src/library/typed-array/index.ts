import "./operations.ts";
import "./constructors.ts";
import "./accessors.ts";
import "./search.ts";
import "./bulk.ts";
import "./callbacks.ts";
import "./encodings.ts";
