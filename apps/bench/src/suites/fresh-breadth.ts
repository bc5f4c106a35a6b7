import { jobsIn } from "../jobs.ts";

/** Nothing is tuned against these. */
export const benchmarks = jobsIn("fresh");
