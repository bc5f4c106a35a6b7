import "./map.ts";
import "./set.ts";
import "./set-methods.ts";
import "./group-by.ts";
import "./weak-map.ts";
import "./weak-set.ts";
import "./weak-ref.ts";
import "./finalization-registry.ts";
