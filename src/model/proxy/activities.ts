// Ties a backend's model calls to the adapter calls in flight: for their stage, and their failures.
import type { Stop } from '../../calls/stop.ts'
import type { BackendStage } from '../../contract/spend.ts'
import { CallError } from '../../support/errors.ts'
import type { CallBegan, CallEnded } from './channel.ts'
import { FIELD } from './outline.ts'

const MARK_LENGTH = { least: 8, most: 80 }
const PROMPT_FIELD = /^(?:messages|input|system|instructions)\b(?!.*\.(?:role|type)\n)/

/** Work that the adapter does, and that may call models. */
export interface Work {
  stage: 'ingest' | 'search' | 'answer'
  /** What it was given, such as the question. A request that quotes one of these is its own. */
  texts(): string[]
}

interface Activity extends Work {
  marks?: string[]
  outcome?: 'returned' | 'threw'
  isReplayed: boolean
  failures: Failure[]
}

interface OpenCall extends CallBegan {
  inFlight: Activity[]
  /** Those of them that it quotes. */
  quoted: Activity[]
}

interface Failure {
  message: string
  /** What is left to be asked again, with success. */
  asks: string[]
  suspects: Activity[]
  quoted: Activity[]
}

export interface Watched<Value> {
  value: Value
  /** The cache made it faster than it is. */
  isReplayed: boolean
}

export interface Activities {
  /** Rejects if one of the work's model calls failed for good, even where the library hid that. */
  during<Value>(work: Work, run: () => Promise<Value>): Promise<Watched<Value>>
  began(call: CallBegan): void
  /** Its caller has given up waiting. */
  abandoned(id: number): void
  ended(call: CallEnded): CallBegan & { stage: BackendStage }
  unfinished(): number[]
}

/** `drain` delivers the proxy's notices, so that each is read while the right work is in flight. */
export function createActivities(stop: Stop, drain: () => void): Activities {
  const open = new Set<Activity>()
  const calls = new Map<number, OpenCall>()
  const abandoned = new Set<number>()
  const failures = new Set<Failure>()
  const waiting = new Set<() => void>()

  function changed(): void {
    for (const failure of failures) {
      const isPending = failure.asks.length > 0 && failure.suspects.some(({ outcome }) => !outcome)
      if (!isPending) failures.delete(failure)
    }
    for (const wake of waiting) wake()
    waiting.clear()
  }

  function ownersOf({ inFlight, quoted }: OpenCall): Activity[] {
    if (quoted.length > 0) return quoted
    const throughout = inFlight.filter(({ outcome }) => !outcome)
    return throughout.length > 0 ? throughout : inFlight
  }

  function fail(call: OpenCall, reason: string): void {
    const { quoted, model } = call
    const owners = ownersOf(call)
    const isIngest = ({ stage }: Activity): boolean => stage === 'ingest'
    const mayBeIngest = quoted.length === 0 || quoted.some(isIngest)
    const suspects = [...open].filter((each) =>
      isIngest(each) ? mayBeIngest : owners.includes(each),
    )
    const message = `A call to ${model} failed, and no retry of it succeeded: ${reason}`
    const failure = { message, asks: asksOf(call), suspects, quoted }
    for (const suspect of suspects) suspect.failures.push(failure)
    failures.add(failure)
  }

  /** A retry may change the settings, add to the prompt, or split a batch. */
  function succeed(call: OpenCall): void {
    if (failures.size === 0) return
    const asks = asksOf(call)
    for (const failure of failures)
      failure.asks = failure.asks.filter((ask) => !asks.some((retry) => retry.startsWith(ask)))
  }

  async function check(activity: Activity): Promise<void> {
    for (const failure of activity.failures) {
      // It may be another scenario's call, which is about to be retried.
      while (failures.has(failure)) await new Promise<void>((resolve) => waiting.add(resolve))
      const { asks, quoted, suspects, message } = failure
      const hasThrown = ({ outcome }: Activity): boolean => outcome === 'threw'
      if (asks.length === 0 || (quoted.length > 0 && quoted.every(hasThrown))) continue
      stop.check()
      throw new CallError(
        suspects.some(hasThrown) ? 'transient' : 'permanent',
        `The backend went on without a reply from its model, so its ${activity.stage} cannot be trusted. ${message}`,
      )
    }
  }

  const during: Activities['during'] = async (work, run) => {
    const activity: Activity = { isReplayed: false, failures: [], ...work }
    function finish(outcome: Activity['outcome']): void {
      drain()
      activity.outcome = outcome
      open.delete(activity)
      changed()
    }
    drain()
    open.add(activity)
    const value = await run().catch((error: unknown) => {
      finish('threw')
      // A call that the budget refused is no fault of the adapter.
      if (activity.failures.some(({ message }) => stop.reason && message.endsWith(stop.reason)))
        stop.check()
      throw error
    })
    finish('returned')
    await check(activity)
    return { value, isReplayed: activity.isReplayed }
  }

  return {
    during,
    unfinished: () => [...calls.keys()],
    began(call) {
      const { request } = call
      const text = 'outline' in request ? request.outline : request.inputs.join('')
      const quotes = (activity: Activity): boolean => {
        activity.marks ??= activity.texts().flatMap(markOf)
        return activity.marks.some((mark) => text.includes(mark))
      }
      calls.set(call.id, { ...call, inFlight: [...open], quoted: [...open].filter(quotes) })
    },
    abandoned(id) {
      abandoned.add(id)
      fail(calls.get(id) as OpenCall, 'the caller gave up waiting.')
    },
    ended({ id, failure, replayed }) {
      const call = calls.get(id) as OpenCall
      calls.delete(id)
      if (!abandoned.delete(id)) {
        if (failure) fail(call, failure)
        else succeed(call)
        changed()
      }
      const owners = ownersOf(call)
      // Every long ingestion repeats some text, which says little about its time.
      for (const owner of owners)
        owner.isReplayed ||=
          replayed === 'earlier' || (replayed === 'repeat' && owner.stage !== 'ingest')
      const [stage = 'other', ...others] = new Set(owners.map((owner) => owner.stage))
      return { ...call, stage: others.length > 0 ? 'mixed' : stage }
    },
  }
}

/** The longest stretch of a text that no library would escape. */
function markOf(text: string): string[] {
  const [longest = ''] = text.split(/["'\\\n<>&]/).sort((a, b) => b.length - a.length)
  const mark = longest.trim().slice(0, MARK_LENGTH.most)
  return mark.length >= MARK_LENGTH.least ? [mark] : []
}

function asksOf({ request }: CallBegan): string[] {
  if ('inputs' in request) return request.inputs
  const fields = request.outline.split(FIELD).filter((field) => PROMPT_FIELD.test(field))
  return [fields.map((field) => field.slice(field.indexOf('\n') + 1, -1)).join('')]
}
