import { newScope, openDriver } from '../../../src/adapter/conformance/driver.ts'
import { SESSIONS } from '../../quick/adapters/kit/drive.ts'
import { createAdapter } from './suite.ts'

const TIMING = { readyTimeoutMs: 300_000, pollMs: 250, settleMs: 0 }

/** One store of a real system that has ingested the sessions, for checks beyond conformance. */
export async function filledStore(name, system, { sessions = SESSIONS, options = {} } = {}) {
  const adapter = await createAdapter(name, {
    env: system.env,
    options: { ...system.options, ...options },
  })
  const probe = await openDriver(adapter, newScope(0), TIMING)
  await probe.ingest(...sessions.map((session) => ({ session })))
  return { ...probe, adapter }
}
