export { memtrial } from './plugin/main/plugin.ts'
export { batches, splitLongTurns } from './src/adapter/batch.ts'
export { type About, defineAdapter } from './src/adapter/define.ts'
export { createHttp, type Http } from './src/adapter/http.ts'
export { pythonAdapter } from './src/adapter/python.ts'
export { importPeer, requireEnv } from './src/adapter/require.ts'
export { trackJobs, untilStable } from './src/adapter/wait.ts'
export * from './src/benchmark/define.ts'
export type { MemtrialOptions } from './src/config/schema.ts'
export type {
  Adapter,
  AdapterAnswer,
  Call,
  Memory,
  Query,
  Scope,
  Session,
  Store,
  Traits,
  Turn,
  Usage,
} from './src/contract/adapter.ts'
export type { Benchmark } from './src/contract/benchmark.ts'
export type { CaseRecord, Manifest } from './src/contract/record.ts'
export type { Summary } from './src/contract/summary.ts'
export { readPrompts } from './src/results/calls.ts'
export { readRecords, readRun } from './src/results/run-folder.ts'
export { CallError } from './src/support/errors.ts'
export { transcript, withDate, withSpeaker } from './src/text/render.ts'
