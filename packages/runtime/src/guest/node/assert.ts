import assert from "assert";
import { restoreNames } from "../names.ts";

restoreNames({ AssertionError: assert.AssertionError });

export default assert;
