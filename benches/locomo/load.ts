import { conversations } from '../../datasets/catalogue/locomo.ts'
import { goldFields } from '../../src/benchmark/golds.ts'
import type { Turn } from '../../src/contract/adapter.ts'
import type {
  Dataset,
  HistorySession,
  LoadContext,
  Question,
  Scenario,
} from '../../src/contract/benchmark.ts'
import { indexItems } from '../../src/data/items.ts'
import { resolveDataFile } from '../../src/data/paths.ts'
import { weightedLength } from '../../src/text/tokens.ts'
import { type DoubtFinder, loadAudit } from './audit.ts'
import { CATEGORIES, type FileSession, type Item, itemSchemaFor } from './file.ts'

export interface QuestionData {
  /** The audit is loaded and is about this file, so a gold without a doubt has passed it. */
  audited: boolean
}

export async function load(context: LoadContext): Promise<Dataset<QuestionData>> {
  const path = context.path
    ? await resolveDataFile(context.path, ['locomo*.json', '*.json', '*.jsonl'])
    : await context.files.get(conversations)
  // The index holds whole items, since checking the file takes longer than all else at the start.
  const { hash, entries: items } = await indexItems({
    path,
    cacheDir: context.cacheDir,
    schema: itemSchemaFor(path),
    version: 'locomo-1',
    describe: (item) => item,
  })
  const findDoubt = await loadAudit(path, items, context)
  return {
    hash,
    scenarios: items.map((item) => scenarioOf(item, findDoubt)),
    shareable: context.split === 'sample',
    notes:
      findDoubt || context.path
        ? []
        : ['The audit of gold answers could not be fetched, so doubtful ones are not marked.'],
  }
}

function scenarioOf(item: Item, findDoubt: DoubtFinder | undefined): Scenario<QuestionData> {
  const { speakers } = item.conversation
  const sessions = item.conversation.sessions.map((session) => sessionOf(session, speakers))
  const turns = sessions.flatMap((session) => session.turns)
  const knownIds = new Set(turns.map((turn) => turn.id))

  const questions = item.qa.map((entry, position): Question<QuestionData> => {
    const category = CATEGORIES[entry.category - 1] ?? ''
    const unanswerable = category === 'adversarial'
    return {
      id: `q${String(position).padStart(3, '0')}`,
      category,
      text: entry.question,
      ...goldFields(unanswerable ? null : entry.answer),
      // An adversarial question cites the turn that tempts, which is no evidence for an answer.
      ...(unanswerable ? { unanswerable } : { evidence: evidenceOf(entry.evidence, knownIds) }),
      doubt: findDoubt?.(entry),
      data: { audited: findDoubt !== undefined },
    }
  })
  return {
    id: item.sample_id,
    speakers,
    steps: [{ sessionCount: sessions.length, questions }],
    characters: turns.reduce((sum, turn) => sum + weightedLength(turn.text), 0),
    sessions: () => sessions,
  }
}

function sessionOf({ number, time, turns }: FileSession, speakers: string[]): HistorySession {
  return {
    id: `D${number}`,
    time,
    turns: turns.map(
      ({ dia_id, speaker, text, blip_caption }): Turn => ({
        id: dia_id,
        role: speaker.toLowerCase() === speakers[0]?.toLowerCase() ? 'user' : 'assistant',
        speaker,
        text: blip_caption ? `${text.trim()} [shares an image: ${blip_caption}]` : text.trim(),
      }),
    ),
  }
}

/** The file has joined, malformed, repeated and dangling ids. */
function evidenceOf(
  cited: Item['qa'][number]['evidence'],
  knownIds: Set<string>,
): Question['evidence'] {
  const ids = [cited ?? []].flat().flatMap((text) => (knownIds.has(text) ? text : repairIds(text)))
  const turnIds = [...new Set(ids)].filter((id) => knownIds.has(id))
  return turnIds.length > 0 ? { turnIds } : undefined
}

function repairIds(text: string): string[] {
  const matches = [...text.matchAll(/D:?(\d+):(\d+)/g)]
  return matches.map(([, session, turn]) => `D${Number(session)}:${Number(turn)}`)
}
