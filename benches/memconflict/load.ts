import { z } from 'zod'
import { personas } from '../../datasets/catalogue/memconflict.ts'
import type { Dataset, HistorySession, LoadContext, Step } from '../../src/contract/benchmark.ts'
import { integerField, textField } from '../../src/data/fields.ts'
import { indexItems } from '../../src/data/items.ts'
import { resolveDataFile } from '../../src/data/paths.ts'
import { checkShape } from '../../src/data/shape.ts'
import { countCharacters } from '../../src/text/tokens.ts'
import { cluesOf, sessionIdOf } from './clues.ts'
import {
  annotationsOf,
  type Conflict,
  type Persona,
  type PersonaSession,
  personaSchema,
} from './schema.ts'

const INDEX_VERSION = 2

export async function load(context: LoadContext): Promise<Dataset<Conflict>> {
  const path = context.path
    ? await resolveDataFile(context.path, ['Step4_4.jsonl', 'Step4_4*.json*', '*.jsonl'])
    : await context.files.get(personas)
  const { hash, entries, read } = await indexItems({
    path,
    cacheDir: context.cacheDir,
    schema: personaSchema,
    version: INDEX_VERSION,
    describe: outlineOf,
  })
  const dropped = entries.reduce((sum, entry) => sum + entry.dropped, 0)
  return {
    hash,
    scenarios: entries.map(({ id, steps, characters }, position) => ({
      id,
      speakers: ['user', 'assistant'],
      steps,
      characters,
      sessions: () => sessionsOf(read(position)),
    })),
    notes: dropped > 0 ? [`Messages dropped for lack of a role or a text: ${dropped}.`] : [],
    shareable: context.split === 'sample',
  }
}

function outlineOf(persona: Persona) {
  const chain = persona.Full_Session_Chain
  return {
    id: persona.ID,
    characters: countCharacters(sessionsOf(persona)),
    dropped: chain.reduce((sum, session) => sum + session.Session_Dialogue.dropped, 0),
    steps: chain.map((session, at) => stepOf(session, chain.slice(0, at + 1))),
  }
}

function hasDialogue(session: PersonaSession): boolean {
  return session.Session_Dialogue.messages.length > 0
}

function sessionsOf(persona: Persona): HistorySession[] {
  return persona.Full_Session_Chain.filter(hasDialogue).map((session) => ({
    id: sessionIdOf(session),
    time: session.Date,
    annotations: annotationsOf(session),
    turns: session.Session_Dialogue.messages.map(({ role, content }, index) => ({
      id: `${sessionIdOf(session)}:${index + 1}`,
      role,
      text: content,
    })),
  }))
}

/** A step per session: the same question has another answer after the next one. */
function stepOf(session: PersonaSession, chain: PersonaSession[]): Step<Conflict> {
  return {
    sessionCount: hasDialogue(session) ? 1 : 0,
    questions: (session.Session_Questions ?? []).map((question) => ({
      id: `${sessionIdOf(session)}-${question.question_id}`,
      category: question.conflict_type,
      tags: question.difficulty ? [question.difficulty] : [],
      text: question.question,
      time: session.Date,
      gold: question.answer,
      clues: cluesOf(question.conflict_type, `${question.question} ${question.answer}`, chain),
      data: question.conflict_type,
    })),
  }
}

const resultSchema = z.object({
  ID: textField,
  Full_Session_Chain: z.array(
    z.object({
      Session_ID: integerField,
      Session_Questions: z.array(z.looseObject({ question_id: textField })).nullish(),
    }),
  ),
})

/** The official runners write each persona again, with their results inside its questions. */
export function answerRows(
  item: Record<string, unknown>,
  place: string,
): Record<string, unknown>[] | undefined {
  if (!('Full_Session_Chain' in item)) return undefined
  const persona = checkShape(resultSchema, item, place)
  return persona.Full_Session_Chain.flatMap(({ Session_ID, Session_Questions }) =>
    (Session_Questions ?? []).map(({ answer: _gold, ...question }) => ({
      ...question,
      id: `${persona.ID}/s${Session_ID}-${question.question_id}`,
    })),
  )
}
