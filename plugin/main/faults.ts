import type { SerializedError, TestModule } from 'vitest/node'
import { CASE_ERROR, fileReportOf, WRONG_ANSWER } from '../channel.ts'
import { describeUnknownTag } from '../tags.ts'

const MAX_STACK_LINES = 6

/** What went wrong outside the cases' own outcomes: a file that throws, a hook, a killed worker. */
export function faultsOf(
  modules: readonly TestModule[],
  unhandled: readonly SerializedError[],
): string[] {
  const errors = modules.flatMap((module) => [
    ...module.errors(),
    ...[...module.children.allSuites()].flatMap((suite) => suite.errors()),
    ...[...module.children.allTests('failed')].flatMap((test) => test.result().errors ?? []),
  ])
  const faults = [...errors, ...unhandled].filter(
    ({ name }) => name !== WRONG_ANSWER && name !== CASE_ERROR,
  )
  return [...new Set(faults.map(describeFault))]
}

function describeFault({ name, message, stack, cause }: SerializedError): string {
  if (name === 'MemtrialError' || name === 'CallError') return message
  const frames = (stack ?? '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !line.includes('node_modules'))
  const causes = cause ? [`Caused by: ${describeFault(cause)}`] : []
  return [
    `${name ?? 'Error'}: ${message ?? 'a worker ended unexpectedly.'}`,
    ...frames.slice(0, MAX_STACK_LINES),
    ...causes,
  ].join('\n')
}

export function describeEmptySelection(modules: readonly TestModule[]): string {
  const reports = modules.flatMap((module) => fileReportOf(module.meta()) ?? [])
  const valid = new Set(
    reports.map(({ benchmark, groups }) => `The categories of ${benchmark}: ${groups.join(', ')}.`),
  )
  return [
    'No case is selected. Check -t, --tags-filter, MEMTRIAL_CATEGORIES and MEMTRIAL_SCENARIOS.',
    ...valid,
  ].join('\n')
}

/** A tag of the filter that none of the benchmarks has. Only those that loaded can tell. */
export function tagFaultsOf(modules: readonly TestModule[], asked: string[]): string[] {
  if (modules.length === 0 || modules.some((module) => module.errors().length > 0)) return []
  const known = modules
    .flatMap((module) => fileReportOf(module.meta()) ?? [])
    .flatMap(({ groups, aliases = [] }) => [...groups, ...aliases])
  const mistake = describeUnknownTag(asked, [...new Set(known)])
  return mistake ? [mistake] : []
}
