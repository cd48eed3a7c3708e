// All that an adapter may use. index.ts hands it on, and built-in adapters import nothing else.
export { batches, splitLongTurns, splitText } from './adapter/batch.ts'
export { type Child, type ChildOptions, startChild } from './adapter/child.ts'
export { type About, type Downloads, defineAdapter, traitsSchema } from './adapter/define.ts'
export { createHttp, type Http, type HttpOptions, sendRequest } from './adapter/http.ts'
export { pythonAdapter } from './adapter/python.ts'
export { importPeer, optionOrEnv, peerVersion, requireEnv } from './adapter/require.ts'
export { startServer } from './adapter/server.ts'
export { type JobStatus, pollUntil, trackJobs, untilStable } from './adapter/wait.ts'
export { kindOfStatus, retryAfterMs } from './calls/failure.ts'
export { fetchUrl } from './calls/http.ts'
export { DEFAULT_MODEL, takesNoReasoning } from './config/endpoints.ts'
export type {
  Adapter,
  AdapterAnswer,
  Awaitable,
  Call,
  Memory,
  Query,
  Scope,
  ScopeState,
  Session,
  Store,
  Traits,
  Turn,
  Usage,
} from './contract/adapter.ts'
export { behindGateway, throughGateway } from './model/proxy/variables.ts'
export { writeAtomically } from './support/disk.ts'
export { CallError, type FailureKind, isCallError, messageOf, UserError } from './support/errors.ts'
export { packageVersion } from './support/package.ts'
export { suggest } from './support/parse-options.ts'
export { shorten } from './support/terminal-text.ts'
export { parseLocalDate } from './text/dates.ts'
export { dateInWords, dayOf, transcript, withDate, withSpeaker } from './text/render.ts'
export { terms, words } from './text/terms.ts'
export { wallClock } from './text/zones.ts'
