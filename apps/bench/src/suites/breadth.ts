import { jobsIn } from "../jobs.ts";

export const benchmarks = jobsIn("jobs");
