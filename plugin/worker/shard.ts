import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fastGlob from 'fast-glob'
import type { Case } from '../../src/benchmark/cases.ts'
import { adapterEntries } from '../../src/config/adapters.ts'
import { FILES } from '../../src/results/run-folder.ts'
import { fingerprintOf } from '../../src/run/plan/manifest.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { hashOf } from '../../src/support/hash.ts'
import { redactSettings } from '../../src/support/redact.ts'
import type { Briefing, FileReport, Parcel } from '../channel.ts'

const NOT_CARRIED = [
  'lock-*',
  '**/*.tmp',
  FILES.summary,
  FILES.report,
  FILES.pullRequest,
  FILES.html,
]

/** Whole scenarios, dealt in turn, so that no history is ingested twice. */
export function shareOf(cases: Case[], { index, count }: FileReport['shard']): Case[] {
  const scenarios = [...new Set(cases.map(({ scenario }) => scenario))]
  const own = new Set(scenarios.filter((_, position) => position % count === index - 1))
  return cases.filter(({ scenario }) => own.has(scenario))
}

/** Hashes, by the names under which a difference between shards is reported. */
export function configurationOf(setup: Setup, { label, filter }: Briefing): Record<string, string> {
  const entry = adapterEntries(setup.settings).find((other) => other.label === label)
  const parts = {
    ...fingerprintOf(setup),
    adapter: redactSettings({ ...entry }),
    until: setup.settings.until,
    selection: [filter, setup.cases.map(({ id }) => id)],
    fallbacks: setup.fallbacks,
  }
  return Object.fromEntries(
    Object.entries(parts).map(([name, value]) => [name, hashOf(value).slice(0, 16)]),
  )
}

export function pack(
  folder: string,
  cases: Case[],
  all: Case[],
  stopped: string | undefined,
): Parcel {
  const paths = fastGlob.sync('**', { cwd: folder, ignore: NOT_CARRIED })
  const files = paths.map((path) => [
    path,
    gzipSync(readFileSync(join(folder, path))).toString('base64'),
  ])
  const positions = new Map(all.map((item, position) => [item, position]))
  return {
    files: Object.fromEntries(files),
    positions: cases.map((item) => positions.get(item) ?? 0),
    stopped,
  }
}
