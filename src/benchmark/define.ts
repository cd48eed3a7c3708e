import { resolve } from 'node:path'
import type { Benchmark, Dataset, LoadContext } from '../contract/benchmark.ts'
import { UserError } from '../support/errors.ts'
import type { BenchmarkDefinition } from './custom/input.ts'
import { loadFiles, loadList } from './custom/load.ts'
import { ANSWER_TEMPLATE } from './custom/prompts.ts'
import { checkGradable, protocolOf } from './custom/protocol.ts'

export type * from './custom/input.ts'

const OWN_SPLIT = 'default'

/** A benchmark from sessions and questions, with default prompts and graders. */
export function defineBenchmark<Data = unknown>(
  definition: BenchmarkDefinition<Data>,
): Benchmark<unknown, Data> {
  checkDefinition(definition)
  const { name, title = name, version = 1, credit = '', scenarios, shareable } = definition
  return {
    name,
    title,
    version,
    credit,
    categories: [],
    defaultSplit: scenarios ? OWN_SPLIT : 'sample',
    splits: scenarios ? { [OWN_SPLIT]: [] } : {},
    async load(context) {
      const dataset = (await loadData(definition, context)) as Dataset<Data>
      if (!definition.grade) refuseUngradable(dataset, context)
      return { ...dataset, shareable: shareable ?? context.split === 'sample' }
    },
    protocol: ({ judge }) => protocolOf(definition, judge),
  }
}

function checkDefinition<Data>({
  name,
  answerPrompt = ANSWER_TEMPLATE,
  judgeless,
  grade,
}: BenchmarkDefinition<Data>): void {
  if (!/^[a-z][a-z0-9_-]*$/.test(name ?? '')) {
    throw new UserError(
      `"${name}" cannot name a benchmark. Use lower-case letters, digits and hyphens, as in "support-bot".`,
    )
  }
  const lacking = ['{context}', '{question}'].find((slot) => !answerPrompt.includes(slot))
  if (lacking) throw new UserError(`The answerPrompt of ${name} lacks ${lacking}. Add it.`)
  if (judgeless && !grade)
    throw new UserError(`${name} is judgeless, so it needs a "grade" function.`)
}

async function loadData<Data>(
  { name, scenarios }: BenchmarkDefinition<Data>,
  { path, root, cacheDir }: LoadContext,
): Promise<Dataset> {
  if (path) return loadFiles(path, cacheDir)
  if (typeof scenarios === 'string') return loadFiles(resolve(root, scenarios), cacheDir)
  return loadList(
    typeof scenarios === 'function' ? await scenarios() : scenarios,
    `The benchmark ${name}`,
  )
}

function refuseUngradable({ scenarios }: Dataset, { judged }: LoadContext): void {
  for (const { id, steps } of scenarios) {
    for (const question of steps.flatMap((step) => step.questions)) {
      if (judged || !question.evidence) checkGradable(question, `${id}/${question.id}`)
    }
  }
}
