import { performance } from "../web/performance.ts";

export default { performance };
