// Reads memories from a tool's reply. Many servers report a failure as ordinary text, so a reply
// that does not fit the mapping is an error and never an empty result.
import { CallError, type Memory, shorten } from '../../src/kit.ts'
import type { Results } from './mapping.ts'

const MAX_QUOTED_CHARACTERS = 600
const LIST_NAMES = ['memories', 'results', 'result', 'hits', 'items', 'facts', 'data']
const TEXT_NAMES = ['text', 'content', 'memory', 'fact']

export interface Reply {
  /** Its text blocks. */
  texts: string[]
  structured?: unknown
}

export function unexpected(problem: string, { texts, structured }: Reply): CallError {
  const text = texts.join('\n') || JSON.stringify(structured ?? '')
  return new CallError('permanent', `${problem} The reply: ${shorten(text, MAX_QUOTED_CHARACTERS)}`)
}

export function readMemories(reply: Reply, results: Results): Memory[] {
  // Only at the start, since a memory may contain the same words.
  if (results.empty && reply.texts.join('\n').search(results.empty) === 0) return []
  const items = results.pattern ? matchesIn(reply, results.pattern) : listIn(reply, results.path)
  return items.map((item) => {
    const names = results.text === undefined ? ['', ...TEXT_NAMES] : [results.text]
    const text = names.map((name) => at(item, name)).find((value) => typeof value === 'string')
    if (text === undefined) throw unexpected('A hit has no text. Set search.results.text.', reply)
    const field = (name: 'id' | 'time' | 'score' | 'turnIds' | 'sessionId'): unknown => {
      const path = results[name] ?? (results.pattern && name)
      return path === undefined ? undefined : (at(item, path) ?? undefined)
    }
    const [score, turnIds] = [field('score'), field('turnIds')]
    return {
      text,
      id: field('id')?.toString(),
      time: field('time')?.toString(),
      score: score === undefined ? undefined : Number(score),
      turnIds: turnIds === undefined ? undefined : [turnIds].flat().map(String),
      sessionId: field('sessionId')?.toString(),
    }
  })
}

function matchesIn(reply: Reply, pattern: RegExp): unknown[] {
  const matches = [...reply.texts.join('\n').matchAll(new RegExp(pattern, `g${pattern.flags}`))]
  if (matches.length > 0) return matches.map((match) => ({ text: match[0], ...match.groups }))
  throw unexpected('Neither search.results.pattern nor search.results.empty matches.', reply)
}

function listIn(reply: Reply, path: string | undefined): unknown[] {
  const blocks = reply.texts.map(parseJson)
  const found = [reply.structured, blocks.length === 1 ? blocks[0] : undefined]
    .map((json) => (path === undefined ? findList(json) : at(json, path)))
    .find(Array.isArray)
  if (found) return found
  // Python's SDK sends a list as one block for each item.
  if (path === '' && !blocks.includes(undefined)) return blocks
  throw unexpected(
    'No list of hits was found. Set search.results.path for JSON, or search.results.pattern for text.',
    reply,
  )
}

function findList(json: unknown): unknown {
  if (typeof json !== 'object' || json === null || Array.isArray(json)) return json
  return LIST_NAMES.map((name) => findList(at(json, name))).find(Array.isArray)
}

/** The value at a path such as `metadata.turn`. The empty path is the value itself. */
function at(value: unknown, path: string): unknown {
  return path ? path.split('.').reduce((inner, key) => Object(inner)[key], value) : value
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
