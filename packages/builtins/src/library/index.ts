// The order in which a realm is set up.
import "./intrinsics.ts";
import "./function/function.ts";
import "./error/error.ts";
import "./global/global.ts";
import "./symbol/symbol.ts";
import "./boolean/boolean.ts";
import "./number/number.ts";
import "./bigint/bigint.ts";
import "./math/math.ts";
import "./date/date.ts";
import "./promise/promise.ts";
import "./array/index.ts";
import "./iterator/index.ts";
import "./collections/index.ts";
import "./disposable/stacks.ts";
import "./buffers/index.ts";
