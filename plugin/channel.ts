import type { TestModule } from 'vitest/node'
import type { MemtrialOptions, Overrides } from '../src/config/schema.ts'
import type { Point } from '../src/config/sweep.ts'

/** What the plugin tells a bench file's worker. */
export interface Briefing {
  root: string
  options: MemtrialOptions
  overrides?: Overrides
  /** The Vitest project, and the label of the adapter that it runs. */
  project: string
  label: string
  /** Which run of a sweep it makes. */
  point: Point
  shard?: { index: number; count: number }
  /** A blob reporter is at work, so the run folder must travel in the file's meta. */
  isCarried: boolean
  /** The folder of the command's mailbox. */
  mailbox: string
  pid: number
  showsProgress: boolean
  isWatched: boolean
  /** A person will look at the cases in Vitest UI, live or static. */
  isShown: boolean
  /** The tags of `--tags-filter` that the benchmark must have. */
  requiredTags: string[]
  /** A `-t` that is one plain word, which the worker matches itself. */
  word?: string
  /** The name pattern and tag filters as typed. */
  filter: string
  /** The same, as arguments of the command. */
  filterArgs: string[]
}

/** What a bench file tells the reporters, in its meta. */
export interface FileReport {
  benchmark: string
  label: string
  point?: Point
  /** Found again in a blob's text, to name the merge's projects. */
  marker: string
  /** The categories and tags, for when nothing was selected. */
  groups: string[]
  /** Their other names. */
  aliases?: string[]
  shard: { index: number; count: number }
  /** Equal in the shards of one run. */
  configuration: Record<string, string>
  /** Set once the file starts on its selected cases. */
  hasCases?: boolean
  /** In watch mode, once the adapter has loaded: the files that it runs without importing them. */
  foreignCode?: string[]
  parcel?: Parcel
}

/** A run folder on its way to a merge. */
export interface Parcel {
  /** By relative path, gzipped and in base64. */
  files: Record<string, string>
  /** Each case's place in the data set. */
  positions: number[]
  /** A hash of each source file, by its path from the project's folder. */
  digests?: Record<string, string>
  stopped?: string
}

declare module 'vitest' {
  interface ProvidedContext {
    memtrial?: Briefing
    /** From a program that starts Vitest: `startVitest('test', files, { provide })`. */
    memtrialOverrides?: Overrides
  }
}

export function fileReportOf(meta: object): FileReport | undefined {
  return (meta as { memtrial?: FileReport }).memtrial
}

export function fileReportsOf(modules: readonly TestModule[]): FileReport[] {
  return modules.flatMap((module) => fileReportOf(module.meta()) ?? [])
}

/** The names of the errors that cases throw. Any other error is no part of a run. */
export const WRONG_ANSWER = 'WrongAnswer'
export const CASE_ERROR = 'CaseError'
/** And of those that a run's end adds. */
export const GATE_ERROR = 'GateError'
export const RUN_ERROR = 'RunError'
