import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Dataset } from '../../contract/benchmark.ts'
import { inSettledOrder } from '../../data/date-order.ts'
import { indexItems } from '../../data/items.ts'
import { listFiles } from '../../data/paths.ts'
import { checkShape } from '../../data/shape.ts'
import { explaining } from '../../support/disk.ts'
import { UserError } from '../../support/errors.ts'
import { hashOf } from '../../support/hash.ts'
import { type CheckedScenario, FORMAT_VERSION, scenarioSchema } from './format.ts'
import { historyOf, type Outline, outlineOf } from './scenario.ts'

/** The scenarios of one file or list. */
interface Part {
  hash: string
  entries: Outline[]
  read(position: number): CheckedScenario
}

/** One JSON or JSONL file, or all those below a folder. */
export async function loadFiles(path: string, cacheDir: string): Promise<Dataset> {
  const parts: Part[] = []
  for (const file of await filesAt(path)) {
    parts.push(
      await indexItems({
        path: file,
        cacheDir,
        schema: scenarioSchema,
        version: FORMAT_VERSION,
        describe: (scenario, position) => outlineOf(scenario, placeOf(file, scenario, position)),
      }),
    )
  }
  return datasetOf(parts)
}

/** `source` names the list in messages. */
export async function loadList(list: unknown, source: string): Promise<Dataset> {
  if (!Array.isArray(list) || list.length === 0) {
    throw new UserError(`${source} has no scenarios. Give "scenarios" a list with at least one.`)
  }
  const scenarios = await inSettledOrder((dates) =>
    list.map((scenario, position) =>
      checkShape(scenarioSchema, scenario, `${source}, scenario ${position + 1}`, dates),
    ),
  )
  const part: Part = {
    hash: hashOf(scenarios),
    entries: scenarios.map((scenario, position) =>
      outlineOf(scenario, placeOf(source, scenario, position)),
    ),
    read: (position) => scenarios[position] as CheckedScenario,
  }
  return datasetOf([part])
}

async function filesAt(path: string): Promise<string[]> {
  if (!explaining(path, () => statSync(path)).isDirectory()) return [path]
  const files = await listFiles(path, ['**/*.{json,jsonl,ndjson}'])
  if (files.length > 0) return files.map((file) => join(path, file))
  throw new UserError(`${path} holds no .json or .jsonl file. Name the data file.`)
}

function placeOf(source: string, { id }: CheckedScenario, position: number): string {
  return `${source}, scenario ${id === undefined ? position + 1 : `"${id}"`}`
}

function datasetOf(parts: Part[]): Dataset {
  const scenarios = parts
    .flatMap(({ entries, read }) =>
      entries.map((outline, position) => ({
        ...outline,
        sessions: () => historyOf(read(position)),
      })),
    )
    .map((scenario, index) => ({ ...scenario, id: scenario.id ?? `scenario-${index + 1}` }))
  return { hash: hashOf(parts.map(({ hash }) => hash)), scenarios }
}
