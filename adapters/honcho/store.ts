import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { Call, Http, Scope, Session, Store, Turn } from '../../src/kit.ts'
import { batches, shorten, splitLongTurns, wallClock, withDate } from '../../src/kit.ts'
import { interleave } from '../shared/hits.ts'
import { presetOption } from '../shared/options.ts'
import { sessionLog } from '../shared/origins.ts'
import { nothingExtracted, stepSessions } from '../shared/readiness.ts'
import { Workspace } from './workspace.ts'

const MAX_MESSAGE_CHARACTERS = 25_000
const MAX_MESSAGES_PER_REQUEST = 100
const MAX_QUESTION_CHARACTERS = 10_000
// Messages are embedded outside the queue, and nothing tells when that has ended.
const MESSAGES_SETTLE_MS = 2000

export const honchoOptions = z.strictObject({
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  search: z.enum(['conclusions', 'messages']).default('conclusions'),
  dream: z.boolean().default(false),
  observeAssistant: z.boolean().default(true),
  summaries: z.boolean().default(true),
  reasoningLevel: z.enum(['minimal', 'low', 'medium', 'high', 'max']).default('low'),
  preset: presetOption,
})

export function openStore(
  http: Http,
  scope: Scope,
  options: z.output<typeof honchoOptions>,
): Store {
  const workspace = new Workspace(http, scope.id)
  const { dream, observeAssistant, summaries } = options
  const sessions = sessionLog(scope.state)
  const step = stepSessions(scope.state, 'Honcho')
  /** Those about whom Honcho draws conclusions. */
  const peers = (): string[] => scope.state.get('peers') ?? []
  const isEmpty = (): boolean => sessions.ids().length === 0
  // A named speaker is a person, whichever role the benchmark gives them.
  const isObserved = ({ role, speaker }: Turn): boolean =>
    observeAssistant || role !== 'assistant' || speaker !== undefined

  function sessionBody({ id, turns }: Session): object {
    const present = turns.map((turn) => [
      peerOf(turn),
      isObserved(turn) ? {} : { observe_me: false },
    ])
    const configuration = summaries ? undefined : { summary: { enabled: false } }
    return { id, peers: Object.fromEntries(present), configuration }
  }

  /** The queue counts work that failed as done. */
  async function confirmConclusions(call: Call): Promise<void> {
    if (peers().length > 0 && !(await workspace.hasConclusions(call))) {
      throw nothingExtracted('Honcho')
    }
    const silent: string[] = []
    for (const id of step.ids()) if (!(await workspace.hasConclusions(call, id))) silent.push(id)
    step.confirm(silent)
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      if (isEmpty()) await workspace.create(call)
      const observed = session.turns.filter(isObserved)
      scope.state.set('peers', [...new Set([...peers(), ...observed.map(peerOf)])])
      sessions.note(session)
      await workspace.createSession(sessionBody(session), call)
      const parts = splitLongTurns(session.turns, MAX_MESSAGE_CHARACTERS)
      for (const turns of batches(parts, MAX_MESSAGES_PER_REQUEST)) {
        const batch = turns.map((turn) => messageOf(turn, session))
        if (turns.some(isObserved)) await workspace.addAndSeeEnqueued(session.id, batch, call)
        else await workspace.addMessages(session.id, batch, call)
      }
      step.note(session.id, observed)
    },
    async ready(call) {
      if (isEmpty()) return true
      if (!(await workspace.isIdle(call))) return false
      if (step.ids().length === 0) return true
      if (options.search === 'conclusions') {
        await confirmConclusions(call)
      } else {
        await sleep(MESSAGES_SETTLE_MS, undefined, { signal: call.signal })
        step.confirm([])
      }
      if (!dream) return true
      // A dream is in the queue by the time Honcho replies.
      for (const peer of peers()) await workspace.dream(peer, call)
      return false
    },
    async search({ text, topK }, call) {
      if (isEmpty()) return []
      if (options.search === 'messages') {
        return sessions.date(await workspace.searchMessages(text, topK, call))
      }
      // Conclusions are kept by peer, and come without a score.
      const rankings = peers().map((peer) => workspace.searchConclusions(peer, text, topK, call))
      return sessions.date(interleave(await Promise.all(rankings), topK))
    },
    async answer(question, call) {
      const query = shorten(withDate(question.text, question), MAX_QUESTION_CHARACTERS)
      const body = { query, reasoning_level: options.reasoningLevel }
      const text = options.preset ? undefined : await workspace.chat(body, call)
      return { text: text ?? (await workspace.chatWith(subjectOf(query, peers()), body, call)) }
    },
    list: async (call) => (isEmpty() ? [] : sessions.date(await workspace.listConclusions(call))),
    async clear(call) {
      await workspace.remove(sessions.ids(), call)
      scope.state.set('peers', [])
      scope.state.set('sessions', [])
    },
  }
}

function messageOf(turn: Turn, { time, localTime }: Session): object {
  return {
    peer_id: peerOf(turn),
    content: turn.text,
    // Honcho shows its extractor the time in UTC, where it may not be the speaker's day.
    created_at: localTime ? wallClock(localTime).toISOString() : time,
    metadata: { turn_id: turn.id, speaker: turn.speaker ?? turn.role },
  }
}

/** Conclusions name a peer by its id, so the id is the speaker's name as far as Honcho allows. */
function peerOf(turn: Turn): string {
  const name = turn.speaker ?? turn.role
  if (/^[a-z\d-]+( [a-z\d-]+)*$/i.test(name)) return name.replaceAll(' ', '_')
  const letters = name.normalize('NFKD').replace(/[^a-z\d]/gi, '')
  return `${letters}_${createHash('sha256').update(name).digest('hex').slice(0, 6)}`
}

/** The first peer that a question names; or else the user, or whoever spoke first. */
function subjectOf(question: string, peers: string[]): string {
  const isNamed = (peer: string): boolean =>
    new RegExp(`\\b${peer.replaceAll('_', ' ')}\\b`, 'i').test(question)
  const people = peers.filter((peer) => peer !== 'system' && peer !== 'assistant')
  return people.find(isNamed) ?? people[0] ?? 'user'
}
