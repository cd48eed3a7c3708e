// Checks every record of one folder, and sorts what it finds into differences and limits.

import { counted } from '../../reporters/text/plain.ts'
import { createSourceCheck, type SourceCheck } from '../../src/analysis/compact.ts'
import { hasTodaysRules } from '../../src/analysis/consistency.ts'
import { casesOf } from '../../src/benchmark/cases.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { readMemories, readRecords } from '../../src/results/run-folder.ts'
import { isSearched } from '../../src/run/cases/record.ts'
import { fingerprintOf } from '../../src/run/plan/manifest.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { groupBy } from '../../src/support/collections.ts'
import type { Log } from '../../src/support/log.ts'
import { REDACTED } from '../../src/support/redact.ts'
import {
  type CaseCheck,
  checkAgainstJournal,
  checkByRebuilding,
  type Difference,
  type Examined,
  type Finding,
} from './case.ts'
import { indexCalls } from './journal.ts'
import { checkKeys, type Request } from './keys.ts'
import { createRebuild, type Stored } from './rebuild.ts'
import { answererOf } from './setup.ts'

export interface Checked {
  differences: Difference[]
  /** What could not be rebuilt, and why. */
  limits: string[]
  /** Something that an intact run by today's rules would show could not be rebuilt. */
  isPartial: boolean
  /** How many of the journal's replies answer a prompt that was rebuilt. */
  prompts: number
}

type Rules = Record<NonNullable<Finding['unless']>['rules'], boolean>

/** Without a set-up, the records are checked against the journal alone. */
export async function checkCases(
  folder: string,
  manifest: Manifest,
  setup: Setup | undefined,
  log: Log,
): Promise<Checked> {
  const journal = indexCalls(folder)
  const items = new Map(setup && casesOf(setup.dataset).map((item) => [item.id, item]))
  const same = setup && sameRules(manifest, setup)
  const check = setup && {
    manifest,
    rebuild: createRebuild(setup, manifest, log),
    settle: createSettler(folder, manifest),
  }
  async function examine(stored: Stored): Promise<Examined> {
    const { record } = stored
    const item = items.get(record.id)
    if (!check || (record.status === 'error' && !isSearched(record)))
      return { findings: [], used: [] }
    if (!item) return { findings: [{ message: 'the data set has no such question' }], used: [] }
    return checkByRebuilding(check, item, stored)
  }

  const planned = new Set(manifest.cases)
  const differences = journal.cases
    .filter((id) => !planned.has(id))
    .map((subject) => ({ subject, message: 'the journal has its replies, but the run omits it' }))
  const excused: string[] = []
  const requests: Request[] = []
  for (const record of readRecords(folder)) {
    const { id, scenario, question, gold, answer, votes } = record
    const stored = { record, memories: readMemories(folder, record), calls: journal.callsOf(id) }
    const { findings, used } = await examine(stored)
    if (record.status === 'scored') findings.unshift(...checkAgainstJournal(stored, manifest))

    // It was scored before a secret was taken out of it.
    const isRedacted = [question, gold, answer].some((text) => text?.includes(REDACTED))
    const hasMixedVotes = votes && used.some(({ isFiled }) => !isFiled)
    const isExcused = ({ unless }: Finding): unknown =>
      unless && (isRedacted || hasMixedVotes || !same?.[unless.rules])
    const messages = new Set(findings.flatMap((each) => (isExcused(each) ? [] : each.message)))
    differences.push(...[...messages].map((message) => ({ subject: id, message })))
    excused.push(...new Set(findings.filter(isExcused).map(({ unless }) => String(unless?.what))))
    for (const { call, isFiled } of used)
      requests.push({ id, scenario, role: call.role, isFiled: isFiled || isRedacted })
  }

  const keys = checkKeys(requests, manifest, Boolean(same?.answer && same.other))
  return {
    differences: [...differences, ...keys.differences],
    limits: [...describeExcused(excused), ...keys.limits],
    isPartial: excused.length > 0 || keys.limits.length > 0,
    prompts: requests.length,
  }
}

/** Which of today's rules the run was made by. A judge's are the same if a baseline would take them so. */
export function sameRules(manifest: Manifest, setup: Setup): Rules {
  const [then, now] = [manifest.fingerprint, fingerprintOf(setup)]
  const judge =
    then.benchmarkVersion === now.benchmarkVersion && then.judgePrompts === now.judgePrompts
  const other = judge && hasTodaysRules(manifest)
  const hasSamePrompts = !answererOf(manifest) || then.answerPrompts === now.answerPrompts
  return { answer: hasTodaysRules(manifest) && hasSamePrompts, judge, other }
}

function describeExcused(excused: string[]): string[] {
  const kinds = [...groupBy(excused, (what) => what)].map(([what, all]) => ({
    what,
    cases: all.length,
  }))
  return [...groupBy(kinds, ({ cases }) => cases)].map(
    ([cases, alike]) =>
      `Not rebuilt in ${counted(cases, 'case')}: ${alike.map(({ what }) => what).join(', ')}.`,
  )
}

/** A run's end drops the recall of an adapter that gave no ids. A shard's end sees only its own scenarios. */
function createSettler(folder: string, manifest: Manifest): CaseCheck['settle'] {
  const whole = createSourceCheck(manifest)
  const byScenario = new Map<string, SourceCheck>()
  for (const record of readRecords(folder)) {
    if (record.status !== 'scored') continue
    const own = byScenario.get(record.scenario) ?? createSourceCheck(manifest)
    byScenario.set(record.scenario, own)
    for (const check of [whole, own]) check.see(record)
  }
  const sizeOf = ({ scores }: CaseRecord): number => Object.keys(scores).length
  return (rebuilt, stored) => {
    const settled = whole.correct(rebuilt)
    if (sizeOf(settled) <= sizeOf(stored)) return settled
    return byScenario.get(stored.scenario)?.correct(settled) ?? settled
  }
}
