import { long, medium } from '../../datasets/catalogue/halumem.ts'
import type { Dataset, HistorySession, LoadContext, Step } from '../../src/contract/benchmark.ts'
import { indexItems } from '../../src/data/items.ts'
import { resolveDataFile } from '../../src/data/paths.ts'
import { countCharacters } from '../../src/text/tokens.ts'
import type { Options } from './benchmark.ts'
import { type User, type UserSession, userSchema } from './schema.ts'
import {
  describePoint,
  extractionOf,
  outlineSessions,
  type SessionOutline,
  sessionId,
  type Task,
} from './tasks.ts'

const INDEX_VERSION = 2
const ALL_FIRST_NOTE =
  'Every session was ingested before any question, so questions could see later sessions. ' +
  'The scores are not comparable with interleaved ones.'

export async function load(context: LoadContext<Options>): Promise<Dataset<Task>> {
  const { options, split } = context
  const path = context.path
    ? await resolveDataFile(context.path, ['HaluMem*.json*', '*.jsonl'])
    : await context.files.get(split === 'long' ? long : medium)
  const { hash, entries, read } = await indexItems({
    path,
    cacheDir: context.cacheDir,
    schema: userSchema,
    version: INDEX_VERSION,
    describe: (user) => ({
      id: user.uuid,
      characters: countCharacters(sessionsOf(user, 'official')),
      outlines: outlineSessions(user),
    }),
  })
  return {
    hash,
    scenarios: entries.map(({ id, characters, outlines }, position) => ({
      id,
      speakers: ['user', 'assistant'],
      steps: stepsOf(outlines, options, () => read(position)),
      characters,
      sessions: () => sessionsOf(read(position), options.profile),
    })),
    notes: options.ingest === 'all-first' ? [ALL_FIRST_NOTE] : [],
    shareable: split === 'sample',
  }
}

function stepsOf(outlines: SessionOutline[], options: Options, readUser: () => User): Step<Task>[] {
  const isOfficial = options.profile === 'official'
  const isInterleaved = options.ingest === 'interleaved'
  const steps = outlines.map(({ hasDialogue, questions, pointCount }, position) => {
    const cases = questions.filter(({ data }) => isOfficial || data.kind === 'question')
    // What one session added can be told only when it is ingested alone.
    if (isOfficial && isInterleaved && hasDialogue && pointCount !== null) {
      const readSession = () => readUser().sessions[position] as UserSession
      cases.push(extractionOf(position, pointCount, readSession))
    }
    return { sessionCount: Number(hasDialogue), questions: cases }
  })
  if (isInterleaved) return steps
  const time = outlines
    .map((outline) => outline.time)
    .sort()
    .at(-1)
  return [
    {
      sessionCount: steps.reduce((sum, step) => sum + step.sessionCount, 0),
      questions: steps.flatMap((step) => step.questions).map((question) => ({ ...question, time })),
    },
  ]
}

// File order is the order: the sessions' times overlap, and those of filler sessions are random.
function sessionsOf({ sessions }: User, profile: Options['profile']): HistorySession[] {
  return sessions
    .map((session, position) => ({
      id: sessionId(position),
      time: profile === 'official' ? session.start_time : session.end_time,
      turns: session.dialogue.map(({ role, content }, index) => ({
        id: `${sessionId(position)}:${index + 1}`,
        role,
        text: content,
      })),
      annotations: session.memory_points.map(describePoint),
    }))
    .filter((session) => session.turns.length > 0)
}
