/** The client only. */

import { clientFunctions } from "../http/client.ts";
import { load } from "../host.ts";

// It takes the host's events for both.
load("node/http");

export default clientFunctions("https:");
