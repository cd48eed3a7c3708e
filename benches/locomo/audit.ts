import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { audit } from '../../datasets/catalogue/locomo.ts'
import type { LoadContext } from '../../src/contract/benchmark.ts'
import { textField } from '../../src/data/fields.ts'
import { hashFile, isUnavailable } from '../../src/data/files.ts'
import { readItems } from '../../src/data/items.ts'
import type { Item } from './file.ts'

const findingSchema = z.object({
  question: textField,
  golden_answer: textField,
  error_type: z.string(),
})
type Finding = z.output<typeof findingSchema>

// A wrong citation leaves the gold answer itself right, so it is not among these.
const DOUBTS: Record<string, string> = {
  HALLUCINATION: 'the conversation does not state it',
  TEMPORAL_ERROR: 'its date or duration is wrong',
  ATTRIBUTION_ERROR: 'it names the wrong speaker',
  AMBIGUOUS: 'it is debatable',
  INCOMPLETE: 'it leaves out stated facts',
}

export type DoubtFinder = (entry: Item['qa'][number]) => string | undefined

/** The audit of the gold answers, if it is to be had and speaks of these questions. */
export async function loadAudit(
  dataPath: string,
  data: Item[],
  context: LoadContext,
): Promise<DoubtFinder | undefined> {
  const path = await locate(dataPath, context)
  if (!path) return undefined
  const { items } = await readItems(path, findingSchema)
  return doubtFinderOf(items, data)
}

/** Findings go by wording, since corrected editions drop and reorder questions. */
export function doubtFinderOf(findings: Finding[], data: Item[]): DoubtFinder | undefined {
  const byQuestion = new Map(findings.map((finding) => [plain(finding.question), finding]))
  if (!data.some(({ qa }) => qa.some(({ question }) => byQuestion.has(plain(question)))))
    return undefined
  return ({ question, answer }) => {
    const finding = byQuestion.get(plain(question))
    // A gold that was replaced, or that has gained alternatives, is not the one that was doubted.
    if (!finding || typeof answer !== 'string' || plain(answer) !== plain(finding.golden_answer))
      return undefined
    const doubt = DOUBTS[finding.error_type]
    return doubt && `An audit doubts the gold answer: ${doubt}.`
  }
}

function plain(text: string): string {
  return text.trim().toLowerCase()
}

async function locate(
  dataPath: string,
  { split, files, cacheDir }: LoadContext,
): Promise<string | undefined> {
  if (split === 'sample') return undefined
  const folder = dirname(dataPath)
  for (const name of readdirSync(folder).filter((file) => file.endsWith('errors.json'))) {
    if ((await hashFile(join(folder, name), cacheDir)) === audit.sha256) return join(folder, name)
  }
  if (split === 'custom') return files.find(audit)
  return files.get(audit).catch((error: unknown) => {
    if (isUnavailable(error)) return undefined
    throw error
  })
}
