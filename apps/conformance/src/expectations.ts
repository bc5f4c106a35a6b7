/** The list of tests that are known to fail. A line that starts with `#` gives the reason for the paths below it. */

/** Reasons, by path. */
export type Expectations = ReadonlyMap<string, string>;

/** Why each test failed, by path; undefined for one that passed. */
export type Outcomes = ReadonlyMap<string, string | undefined>;

export function parseExpectations(text: string): Expectations {
  const expectations = new Map<string, string>();
  let reason = "";
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (line.startsWith("#")) reason = line.slice(1).trim();
    else if (line === "") reason = "";
    else if (reason === "") throw new Error(`The expected failure ${line} has no reason above it`);
    else expectations.set(line, reason);
  }
  return expectations;
}

export interface Surprises {
  readonly failed: string[];
  readonly passed: string[];
}

/** Tests that did not run are no surprise. */
export function findSurprises(outcomes: Outcomes, expectations: Expectations): Surprises {
  const paths = [...outcomes.keys()].sort();
  return {
    failed: paths.filter((path) => outcomes.get(path) !== undefined && !expectations.has(path)),
    passed: paths.filter((path) => outcomes.get(path) === undefined && expectations.has(path)),
  };
}
