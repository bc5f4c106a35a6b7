import { console } from "../console.ts";

export default console;
