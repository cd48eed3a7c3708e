import type { Awaitable, Turn } from '../../contract/adapter.ts'
import type { Attempt, Grade } from '../../contract/benchmark.ts'
import type { MetricSpec } from '../../contract/record.ts'

export interface BenchmarkDefinition<Data = unknown> {
  /** Names the results folder and the `MEMTRIAL_<NAME>_…` settings. Name the bench file alike. */
  name: string
  title?: string
  /** Raise it when `grade` changes, so that older baselines are refused (1). */
  version?: number
  /** Authors and licence of the data, in one line. */
  credit?: string
  /**
   * The scenarios, a function that gives them, or the path of a JSON or JSONL file or a folder of
   * them. `MEMTRIAL_DATASET` replaces it.
   */
  scenarios?: ScenarioInput<Data>[] | (() => Awaitable<ScenarioInput<Data>[]>) | string
  /** Holds `{context}` and `{question}`, and may hold `{now}`. */
  answerPrompt?: string
  /** Your own verdict, or `undefined` to leave a question to the default graders. */
  grade?(attempt: Attempt<Data>): Awaitable<Grade | boolean | undefined>
  /** `grade` decides every question without a judge. */
  judgeless?: boolean
  /** Metrics over the further scores that `grade` gives. */
  metrics?: MetricSpec[]
  /** The metric that reports lead with (`accuracy`). */
  headline?: string
  /** Reports may hold the whole dialogue. */
  shareable?: boolean
}

/** One history and its questions, as users write it in code or in a file. */
export interface ScenarioInput<Data = unknown> {
  formatVersion?: 1
  id?: string | number
  /** Ingested in this order. */
  sessions: (SessionInput | (TurnInput | string)[])[]
  questions: QuestionInput<Data>[]
}

export interface SessionInput {
  id?: string | number
  time?: string | Date
  /** Plain text is a turn of the user's. */
  turns: (TurnInput | string)[]
}

export interface TurnInput {
  id?: string | number
  role?: Turn['role']
  speaker?: string
  text: string
}

type Gold = string | number | boolean

export interface QuestionInput<Data = unknown> {
  id?: string | number
  question: string
  /** The reference answer, or a list of which any one is right. */
  gold?: Gold | Gold[]
  /** Points that a good answer makes, each graded 0, 0.5 or 1. It outranks `gold`. */
  rubric?: string | string[]
  /** The right answer is to say that the history does not tell. */
  unanswerable?: boolean
  category?: string
  tags?: string | string[]
  /** When it is asked. */
  time?: string | Date
  /** The id of the last session that it may see. By default it sees them all. */
  after?: string | number
  /** Session ids, turn ids, or `<session>:<turn>`. */
  evidence?: string | number | (string | number)[]
  /** Anything that the benchmark's own `grade` needs. */
  data?: Data
}
