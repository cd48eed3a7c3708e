// The data set names no evidence. Its questions are made from the annotations of their own session.
import type { Clue } from '../../src/contract/benchmark.ts'
import { terms } from '../../src/text/terms.ts'
import { type Conflict, describeAnnotation, type List, type PersonaSession } from './schema.ts'

const LISTS: Record<Conflict, List> = {
  dynamic_conflict: 'Updated_Attributes',
  static_conflict: 'Static_Conflict_Information',
  conditional_conflict: 'Conditional_Conflict_Information',
}

export function sessionIdOf(session: PersonaSession): string {
  return `s${session.Session_ID}`
}

/** The sides of a question's conflict, oldest first. `chain` ends with the question's session. */
export function cluesOf(conflict: Conflict, wording: string, chain: PersonaSession[]): Clue[] {
  const list = LISTS[conflict]
  const isUsers = (entry: string): boolean => fieldOf(entry, 'Role') !== 'Distractor'
  const entry = closestEntry(chain.at(-1)?.[list].filter(isUsers) ?? [], wording)
  if (!entry) return []

  const key = conflict === 'dynamic_conflict' ? 'Attribute' : 'Conflict ID'
  const sides = chain.flatMap((session) =>
    session[list]
      .filter((other) => isUsers(other) && fieldOf(other, key) === fieldOf(entry, key))
      .map((other) => ({
        sessionIds: [sessionIdOf(session)],
        annotation: describeAnnotation(list, other),
        words: claimOf(other),
      })),
  )
  if (conflict !== 'dynamic_conflict') return sides
  if (sides.length > 1) return sides.slice(-2)
  // No annotation says where the first state was told.
  const first = { sessionIds: chain.slice(0, -1).map(sessionIdOf), words: stateOf(entry, 'Before') }
  return [first, ...sides]
}

function closestEntry(entries: string[], wording: string): string | undefined {
  if (entries.length < 2) return entries[0]
  const asked = new Set(terms(wording))
  const shared = (text: string): number =>
    new Set(terms(text).filter((term) => asked.has(term))).size
  const fit = (entry: string): number => shared(entry) + shared(fieldOf(entry, 'Attribute'))
  return entries.toSorted((a, b) => fit(b) - fit(a))[0]
}

function fieldOf(entry: string, name: string): string {
  const field = entry.split(' · ').find((part) => part.startsWith(`${name}: `))
  return field?.slice(name.length + 2) ?? ''
}

/** What the user says in the session that has the entry. */
function claimOf(entry: string): string {
  const values = ['Value', 'Item', 'Condition'].map((name) => fieldOf(entry, name))
  return [stateOf(entry, 'After'), ...values].join(' ').trim()
}

/** The values that only one state of an update has. A state is a text or a JSON object. */
function stateOf(entry: string, state: 'Before' | 'After'): string {
  const valuesOf = (name: string): string[] =>
    fieldOf(entry, name)
      .replace(/"[^"]*":/g, '')
      .split(/[{}",]+/)
  const others = valuesOf(state === 'After' ? 'Before' : 'After')
  return valuesOf(state)
    .filter((value) => !others.includes(value))
    .join(' ')
}
