// What the `http` and `mcp` adapters share: where a server is, and how it is started.
import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import type { Call, Scope } from '../../src/kit.ts'

const DEFAULT_START_TIMEOUT_MS = 300_000

function isPlainUrl(text: string): boolean {
  const url = URL.parse(text.replace('{port}', '1'))
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password
}

export const launchOptions = {
  url: z
    .string()
    .refine(isPlainUrl, 'expected an http or https URL, with any password in `headers`')
    .optional(),
  headers: z.record(z.string(), z.string()).default({}),
  command: z.union([z.string().min(1), z.array(z.string()).min(1)]).optional(),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.string()).default({}),
  startTimeoutMs: z.int().positive().default(DEFAULT_START_TIMEOUT_MS),
  showOutput: z.boolean().default(false),
}

export type Launch = z.output<z.ZodObject<typeof launchOptions>>

/** For the calls that an adapter makes as it starts. */
export function startingCall({ startTimeoutMs }: Launch): Call {
  return { signal: AbortSignal.timeout(startTimeoutMs), retries: 2 }
}

/** A scope that no run uses, for finding out what a server does. */
export function probeScope(): Pick<Scope, 'id' | 'index' | 'speakers'> {
  return { id: `probe-${randomBytes(8).toString('hex')}`, index: 0, speakers: [] }
}
