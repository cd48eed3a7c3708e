import type { Endpoint, Role } from '../../config/endpoints.ts'
import type { Awaitable, Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { Fingerprint } from '../../contract/manifest.ts'
import type { CaseRecord } from '../../contract/record.ts'
import type { ChatRequest } from '../../model/reading.ts'

/** Asks a model on behalf of one case. */
export type Ask = <Value>(role: Role, request: ChatRequest<Value>, vote?: number) => Promise<Value>

/** What a case takes away from its store. */
export interface Found {
  /** `null` where a backend answers without showing what it used. */
  memories: Memory[] | null
  /** What it adds to the case's record. */
  fields: Partial<CaseRecord>
}

/** A store with exactly the sessions that a question may see. */
export interface Retriever {
  /** For `query`, or else for the question's own text. */
  search(question: Question, query?: string): Promise<Found>
  /** Takes the hits of several searches for the question's own. */
  gather(question: Question, memories: Memory[]): Found
  /** The backend's own answer. */
  answer(question: Question): Promise<Found>
  /** The memories that the question's step added. */
  added(question: Question): Promise<Found>
}

export interface Evidence {
  memories: Memory[]
  /** The memories as a model sees them. */
  context: string
}

/** A way to get from a question to its answer. One with neither method has no answers to give. */
export interface Answerer {
  /** Part of the key by which stored runs resume. */
  kind: string
  fingerprint: Pick<Fingerprint, 'answerer' | 'answerParams' | 'answerPrompts' | 'agentSteps'>
  /** A sentence for every report. */
  note?: string
  /** It is only used for lack of a model, unless the user named it. */
  isFallback?: boolean
  model?: {
    endpoint: Endpoint
    /** The length of each prompt for a question, given that of one search's memories. */
    estimate(question: Question, contextLength: number): number[]
  }
  /** For one that answers while it has the store. It takes the place of the case's one search. */
  withStore?: {
    /** The calls that the backend gets for each question, at most. */
    stage: 'search' | 'answer'
    calls: number
    answer(question: Question, store: Retriever, ask: Ask): Promise<Found>
  }
  /** For one that needs only the hits, so that the store can go on to its next step. */
  fromHits?(question: Question, evidence: Evidence, ask: Ask): Awaitable<string>
}

/** The common part of the answerers that call no model. */
export function answererNamed(kind: string): Answerer {
  return { kind, fingerprint: { answerer: kind, answerParams: {}, answerPrompts: null } }
}
