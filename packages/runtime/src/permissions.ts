import { requireKnown } from "./validation.ts";

/** `true` grants everything of a kind, and a list only what it names. All is denied by default. */
export type Grant = boolean | readonly string[];

export interface Grants {
  /** Files, or folders with all that is in them. */
  readonly read?: Grant;
  readonly write?: Grant;
  /** Each is `host` or `host:port`. */
  readonly net?: Grant;
  /** Names of environment variables. */
  readonly env?: Grant;
}

export function refusal(kind: keyof Grants, action: string, subject: string): Error {
  const error = new Error(`Permission denied to ${action} ${subject}. Grant it with --allow-${kind}=${subject}`);
  return Object.assign(error, { code: "ERR_ACCESS_DENIED" });
}

const bracketed = (host: string): string => (host.includes(":") && host[0] !== "[" ? `[${host}]` : host).toLowerCase();

export function requireGrants(grants: Grants): Grants {
  requireKnown("permission", grants, ["read", "write", "net", "env"]);
  for (const [kind, grant = false] of Object.entries(grants)) {
    if (typeof grant !== "boolean" && !(Array.isArray(grant) && grant.every((item) => typeof item === "string")))
      throw new TypeError(`permissions.${kind} must be true, false or a list of strings`);
  }
  return grants;
}

export class Permissions {
  constructor(readonly grants: Grants) {}

  /** Without a port, any grant of the host will do. */
  requireNet(action: string, host: string, port?: number): void {
    const { net } = this.grants;
    if (net === true) return;
    const name = bracketed(host);
    const covers = (grant: string): boolean =>
      bracketed(grant) === name ||
      (port === undefined
        ? grant.toLowerCase().replace(/:\d+$/, "") === name
        : grant.toLowerCase() === `${name}:${port}`);
    if (!(net || []).some(covers)) throw refusal("net", action, port ? `${name}:${port}` : name);
  }

  allowsVariable(name: string): boolean {
    const { env } = this.grants;
    return env === true || (Array.isArray(env) && env.includes(name));
  }
}
