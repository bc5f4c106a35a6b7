import "./constructor.ts";
import "./prototype.ts";
import "./legacy.ts";
