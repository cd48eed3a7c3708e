import { statSync } from 'node:fs'
import { CHAT_COUNTS, shortenedChat, type Tier } from '../../datasets/catalogue/beam.ts'
import type { Dataset, LoadContext, Question, Scenario } from '../../src/contract/benchmark.ts'
import { UserError } from '../../src/support/errors.ts'
import { hashOf } from '../../src/support/hash.ts'
import type { Options } from './benchmark.ts'
import {
  type Chat,
  type ChatSource,
  type Outline,
  openChatFile,
  sessionsOf,
  turnId,
} from './chat.ts'
import type { ProbingQuestion } from './questions.ts'
import { chatsAt, chatsOfTier } from './sources.ts'
import { parseTiers, TIERS } from './tiers.ts'

type Context = LoadContext<Options>

interface Found {
  sources: ChatSource[]
  notes: string[]
  part?: string
}

export async function load(context: Context): Promise<Dataset<null>> {
  const { options, cacheDir } = context
  const { sources, notes, part } = await findChats(context)
  const scenarios: Scenario<null>[] = []
  const contents: unknown[] = []
  let shortenedCount = 0
  for (const source of firstOfEachTier(sources, options.chatsPerTier)) {
    const full = await source.open()
    const cut = options.chats === 'shortened' ? await shortenedPath(source, context) : undefined
    const chat = cut ? await openChatFile(cut, full.questions, cacheDir) : full
    if (cut) shortenedCount++
    scenarios.push(scenarioOf(source, chat))
    contents.push([scenarioId(source), chat.outline.hash, chat.questions])
  }
  notes.push(
    options.chats === 'full'
      ? 'Chats are ingested in full.'
      : `${shortenedCount} of ${scenarios.length} chats are shortened, as in the paper.`,
  )
  return { hash: hashOf(contents), scenarios, notes, part, shareable: context.split !== 'custom' }
}

async function findChats(context: Context): Promise<Found> {
  if (context.path) return chatsAtPath(context.path, context)
  const sources: ChatSource[] = []
  const notes: string[] = []
  for (const tier of parseTiers(context.split)) {
    const chats = await chatsOfTier(tier, context)
    sources.push(...chats)
    if (chats.length === CHAT_COUNTS[tier]) continue
    notes.push(`The local copy of ${tier} has ${chats.length} chats, not ${CHAT_COUNTS[tier]}.`)
  }
  return { sources, notes }
}

/** Tiers named beside a folder select among its chats. A file overrides the split. */
async function chatsAtPath(path: string, context: Context): Promise<Found> {
  const { splitBesidePath: split, cacheDir } = context
  const isNamed = split && split.toLowerCase() !== 'sample' && statSync(path).isDirectory()
  const tiers = isNamed ? parseTiers(split) : []
  const all = await chatsAt(path, cacheDir, tiers)
  if (tiers.length === 0 || all.every(({ tier }) => !tier)) return { sources: all, notes: [] }
  const missing = tiers.find((tier) => !all.some((chat) => chat.tier === tier))
  if (missing) {
    throw new UserError(
      `${path} has no chats of the tier ${missing}. Name one of its tiers in MEMTRIAL_SPLIT, ` +
        'or unset that to run them all.',
    )
  }
  const sources = all.filter(({ tier }) => tier && tiers.includes(tier))
  return { sources, notes: [], part: tiers.join(',') }
}

function firstOfEachTier(sources: ChatSource[], count: number | undefined): ChatSource[] {
  const sorted = sources.toSorted((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }))
  return [...TIERS, undefined].flatMap((tier) => {
    const chats = sorted.filter((chat) => chat.tier === tier)
    refuseRepeats(chats)
    return chats.slice(0, count)
  })
}

function refuseRepeats(sorted: ChatSource[]): void {
  for (const [index, chat] of sorted.entries()) {
    const next = sorted[index + 1]
    if (next?.id !== chat.id) continue
    throw new UserError(
      `The chat ${scenarioId(chat)} is in ${chat.path} and again in ${next.path}. ` +
        'Remove one, or name the other in MEMTRIAL_DATASET.',
    )
  }
}

async function shortenedPath(source: ChatSource, context: Context): Promise<string | undefined> {
  // A user's own chat may differ from the upstream one of the same number.
  if (source.shortenedPath || context.path) return source.shortenedPath
  const file = source.tier && shortenedChat(source.tier, source.id)
  return file && context.files.get(file)
}

function scenarioId({ tier, id }: ChatSource): string {
  return `${tier ?? 'chat'}-${id}`
}

function scenarioOf(source: ChatSource, { questions, outline, batches }: Chat): Scenario<null> {
  return {
    id: scenarioId(source),
    speakers: ['user', 'assistant'],
    characters: outline.characters,
    steps: [
      {
        sessionCount: outline.sessionCount,
        questions: questions.map((question) => questionOf(question, source.tier, outline)),
      },
    ],
    sessions: async () => sessionsOf(await batches()),
  }
}

function questionOf(
  { ability, index, text, gold, rubric, difficulty, citedIds }: ProbingQuestion,
  tier: Tier | undefined,
  { citedSessions }: Outline,
): Question<null> {
  const cited = citedIds.flatMap((id) => {
    const session = citedSessions[id]
    return session ? [{ session, turn: turnId(session, id) }] : []
  })
  const turnIds = cited.map(({ turn }) => turn)
  const sessionIds = [...new Set(cited.map(({ session }) => session))]
  return {
    id: `${ability}-${index + 1}`,
    category: ability,
    tags: [tier?.toLowerCase(), difficulty].flatMap((tag) => tag ?? []),
    text,
    gold,
    rubric,
    ...(cited.length > 0 && { evidence: { turnIds, sessionIds } }),
    ...(ability === 'abstention' && { unanswerable: true }),
    data: null,
  }
}
