import { dayOf, type Session, type Turn, withDate } from '../../src/kit.ts'
import { metadataOf } from '../shared/origins.ts'
import { batchesOfText, spokenParts } from '../shared/turns.ts'

export interface Message {
  role: Turn['role']
  content: string
}

/** One call of `add`, the same for Mem0's server and for its Python and Node libraries. */
export interface Write {
  messages: Message[]
  metadata: object
  /** Custom instructions for the extractor. */
  prompt?: string
}

export interface WriteOptions {
  infer: boolean
  maxCharacters: number
  instructions?: string
}

/** Roles stay as they are: Mem0's prompt treats a named speaker as a person in either role. */
export function writesOf(session: Session, options: WriteOptions): Write[] {
  const metadata = metadataOf(session)
  const parts = spokenParts(session.turns, options.maxCharacters).map((turn) => ({
    ...turn,
    text: withDate(turn.text, session),
  }))
  if (!options.infer) {
    // Without extraction Mem0 drops system messages. The text names the speaker anyway.
    return parts.map(({ id, text }) => ({
      messages: [{ role: 'user', content: text }],
      metadata: { ...metadata, turn_id: id },
    }))
  }
  const prompt = [options.instructions, dateRule(session)].filter(Boolean).join('\n\n') || undefined
  return batchesOfText(parts, options.maxCharacters).map((turns) => ({
    messages: turns.map(({ role, text }) => ({ role, content: text })),
    metadata,
    prompt,
  }))
}

/** Open-source Mem0 gives its extractor the day of the run, and ranks custom instructions higher. */
function dateRule(session: Session): string | undefined {
  const day = dayOf(session)
  if (!day) return undefined
  return (
    `The Observation Date given above is wrong. The new messages were written on ${day}: use that ` +
    'as the Observation Date, and count "yesterday", "last week" and the like from it.'
  )
}
