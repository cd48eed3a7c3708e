import { conversations } from '../../datasets/catalogue/locomo.ts'
import { type Audited, goldFields } from '../../src/benchmark/golds.ts'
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
import { hashOf } from '../../src/support/hash.ts'
import { weightedLength } from '../../src/text/tokens.ts'
import { type DoubtFinder, loadAudit } from './audit.ts'
import { CATEGORIES, type FileSession, type Item, itemSchemaFor } from './file.ts'
import { hasStorePerSpeaker, type Options } from './profiles.ts'

export interface QuestionData extends Audited {
  speakers: string[]
  /** The wrong answer that the official profile offers beside an adversarial question. */
  trap?: string
}

/** How the history reaches the backend. */
interface Ingestion {
  captions: boolean
  storePerSpeaker: boolean
}

export async function load(context: LoadContext<Options>): Promise<Dataset<QuestionData>> {
  const { profile } = context.options
  const isOfficial = profile === 'official'
  // Mem0 leaves captions out. So do Zep and OmniMemEval, which look for them under a misspelt key.
  const captions = !profile || isOfficial
  const ingestion = { captions, storePerSpeaker: hasStorePerSpeaker(context.options) }
  const path = context.path
    ? await resolveDataFile(context.path, ['locomo*.json', '*.json', '*.jsonl'])
    : await context.files.get(conversations)
  // The index holds whole items, since checking the file takes longer than all else at the start.
  const { hash, entries: items } = await indexItems({
    path,
    cacheDir: context.cacheDir,
    schema: itemSchemaFor(path, isOfficial),
    version: isOfficial ? 'locomo-traps-1' : 'locomo-1',
    describe: (item) => item,
  })
  const findDoubt = await loadAudit(path, items, context)
  return {
    hash: captions && !ingestion.storePerSpeaker ? hash : hashOf([hash, ingestion]),
    scenarios: items.map((item) => scenarioOf(item, findDoubt, ingestion)),
    shareable: context.split === 'sample',
    notes:
      findDoubt || context.path
        ? []
        : ['The audit of gold answers could not be fetched, so doubtful ones are not marked.'],
  }
}

function scenarioOf(
  item: Item,
  findDoubt: DoubtFinder | undefined,
  { captions, storePerSpeaker }: Ingestion,
): Scenario<QuestionData> {
  const { speakers } = item.conversation
  const sessions = item.conversation.sessions.map((session) =>
    sessionOf(session, speakers, captions),
  )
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
      data: {
        audited: findDoubt !== undefined,
        speakers,
        trap: entry.adversarial_answer ?? undefined,
      },
    }
  })
  return {
    id: item.sample_id,
    speakers,
    storePerSpeaker,
    steps: [{ sessionCount: sessions.length, questions }],
    characters: turns.reduce((sum, turn) => sum + weightedLength(turn.text), 0),
    sessions: () => sessions,
  }
}

function sessionOf(
  { number, time, turns }: FileSession,
  speakers: string[],
  captions: boolean,
): HistorySession {
  return {
    id: `D${number}`,
    time,
    turns: turns.map(
      ({ dia_id, speaker, text, blip_caption }): Turn => ({
        id: dia_id,
        role: speaker.toLowerCase() === speakers[0]?.toLowerCase() ? 'user' : 'assistant',
        speaker,
        text:
          captions && blip_caption
            ? `${text.trim()} [shares an image: ${blip_caption}]`
            : text.trim(),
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
