import { Argument, program } from "commander";
import { checkBuiltIns } from "./built-ins.ts";
import { checkRunaways } from "./runaways.ts";

const checks = { runaways: checkRunaways, "built-ins": checkBuiltIns };

program
  .name("pnpm bench:limits")
  .description(
    "Checks that runaway programs end on time and in little memory, or that every built-in pays for its work.",
  )
  .addArgument(new Argument("[check]").choices(Object.keys(checks)).default("runaways"))
  .argument("[pattern]", "only the names that match this regular expression", "")
  .action((check: keyof typeof checks, pattern: string) => {
    if (!checks[check]((name) => new RegExp(pattern).test(name))) process.exitCode = 1;
  })
  .parse();
