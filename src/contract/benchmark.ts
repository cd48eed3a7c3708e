import type { z } from 'zod'
import type { Awaitable, Memory, Session } from './adapter.ts'
import type { Profile } from './manifest.ts'
import type { CaseRecord, MetricSpec, Nugget, Scores } from './record.ts'

/** A benchmark owns data, prompts and graders. `Data` is what its graders need per question. */
export interface Benchmark<Options = unknown, Data = unknown> {
  name: string
  title: string
  /** Raise it with any change that can move a score. */
  version: number
  /** Authors and licence of the data, in one line. */
  credit: string
  /** In report order. Others found in the data follow. */
  categories: readonly string[]
  /** Run only when named in the categories setting or by `-t`. */
  optionalCategories?: readonly string[]
  /** Other names for categories. */
  aliases?: Record<string, string>
  defaultSplit: string
  /** The downloads of each split; `sample` is always offered and needs none. */
  splits: Record<string, readonly DataFile[]>
  /** The split setting may be a comma list, passed to `load` as it is. */
  combinesSplits?: boolean
  /** The upstream files that hold the published judge's templates. */
  publishedFiles?: readonly DataFile[]
  /** An object schema. Values from variables arrive as text, or as JSON where the text fails. */
  options?: z.ZodType<Options>
  load(context: LoadContext<Options>): Awaitable<Dataset<Data>>
  protocol(context: ProtocolContext<Options>): Awaitable<Protocol<Data>>
  /** The published harness that these options follow, if they name one. */
  profile?(options: Options): Profile | undefined
  /** Further files for the run folder, by name. */
  artifacts?(records: Iterable<CaseRecord>): Record<string, string>
  /**
   * For `memtrial import`: an item of the benchmark's own result files as rows with an `id` and an
   * `answer`, or `undefined` if it is not one. `place` is for messages.
   */
  answerRows?(item: Record<string, unknown>, place: string): Record<string, unknown>[] | undefined
}

/** A pinned download. */
export interface DataFile {
  /** Where it goes below the cache's data folder. It ends in the upstream file name. */
  path: string
  url: string
  sha256?: string
  bytes?: number
  licence: string
}

export interface FileSource {
  /** A checked local copy, found on disk or downloaded. Throws `UnavailableError` if neither. */
  get(file: DataFile): Promise<string>
  /** As `get` for many small files: several at a time, with one line of progress for all. */
  getAll(files: readonly DataFile[]): Promise<string[]>
  /** As `get`, but never downloads. */
  find(file: DataFile): Promise<string | undefined>
}

export interface LoadContext<Options = unknown> {
  /** A named split, `sample`, or `custom` for the user's own file. */
  split: string
  /** For `sample`, the bundled sample's folder. For `custom`, the user's file or folder. */
  path: string | undefined
  /** The split that the user named beside their own file or folder, as they wrote it. */
  splitBesidePath?: string
  options: Options
  files: FileSource
  /** The project's folder, whose `datasets` folder may hold files that the user already has. */
  root: string
  /** For indexes of big files. */
  cacheDir: string
  /** Answers will be graded, so each question needs something to be graded by. */
  judged?: boolean
}

export interface Dataset<Data = unknown> {
  /** Changes whenever the questions or the histories do. */
  hash: string
  scenarios: Scenario<Data>[]
  /** Facts for every report, such as how many malformed messages were dropped. */
  notes?: string[]
  /** What `splitBesidePath` selected of the user's folder. The run's split is `custom:<part>`. */
  part?: string
  /** The licence allows the dialogue to be passed on inside a report. */
  shareable?: boolean
}

/** One history, ingested once into one isolated store. */
export interface Scenario<Data = unknown> {
  id: string
  speakers: string[]
  /** Each speaker gets a store of the whole history, and a question searches them all. */
  storePerSpeaker?: boolean
  steps: Step<Data>[]
  /** The history's length for estimates, weighted by script as `weightedLength` does. */
  characters: number
  /** The whole history in order, read only while the scenario is in flight. */
  sessions(): Awaitable<HistorySession[]>
  /** Whether a memory's text alone proves that it comes from another scenario. */
  isForeign?(text: string): boolean
}

/** Session and turn ids are unique within the scenario. Adapters get opaque ones instead. */
export interface HistorySession extends Omit<Session, 'localTime'> {
  /** ISO 8601, with the speaker's own offset where the data gives one. */
  time?: string
  /** Shown in the report's conversation browser, and never to an adapter. */
  annotations?: string[]
}

/** The history's next sessions, then the questions that may see them. */
export interface Step<Data = unknown> {
  sessionCount: number
  questions: Question<Data>[]
}

export interface Question<Data = unknown> {
  /** Unique within the scenario. The case's id is `<scenario>/<question>`. */
  id: string
  /** Lower case, with no spaces or dots. */
  category: string
  /** Further groups to filter, report and gate by. Named like categories. */
  tags?: string[]
  /** What the adapter searches for. */
  text: string
  /** When it is asked, written like a session's time. */
  time?: string
  /** The reference answer, if there is gold text. F1 and BLEU are measured against it. */
  gold: string | null
  /** Further acceptable answers. Any one gold is enough. */
  otherGolds?: string[]
  rubric?: string[]
  evidence?: { turnIds?: string[]; sessionIds?: string[] }
  /** For the report, where the data set names no turns. They affect no score. */
  clues?: Clue[]
  /** The right answer is to say that the history does not tell. */
  unanswerable?: boolean
  /** Why the gold answer is known to be doubtful. */
  doubt?: string
  /**
   * `answer` (the default) searches, answers and grades. `search` grades the hits, and `list` the
   * memories that the step added; neither has an answer.
   */
  task?: 'answer' | 'search' | 'list'
  /** Replaces the top-k setting where the benchmark fixes it. */
  topK?: number
  /** Kept in memory only, so it may hold functions that read more from disk. */
  data: Data
}

/** Leads a report to something that a question rests on. */
export interface Clue {
  sessionIds: string[]
  /** One of the session's `annotations`. */
  annotation?: string
  /** The user's turn that has most of these words is quoted. */
  words?: string
}

export type JudgeKind = 'builtin' | 'published' | 'lexical'

export interface ProtocolContext<Options = unknown> {
  judge: JudgeKind
  options: Options
  files: FileSource
}

export interface Message {
  role: 'system' | 'user' | 'assistant'
  content: string
}

/** What a template's `{name}` placeholders are filled with. */
export type PromptValues = Record<string, string>

/** A prompt as data. The core fills it for each call, and hashes it into the run's fingerprint. */
export interface Prompt {
  system?: string
  template: string
  /** The role in which `template` is sent (`user`). */
  role?: 'system'
  /** Hashed instead of `template`: upstream's text, before its placeholders were given names. */
  original?: string
}

/** The core fills `{question}` and `{context}`: the memories, numbered and dated. */
export interface AnswerPrompt<Data = unknown> extends Prompt, Decoding {
  /** For further placeholders, or to fill those two in another way. */
  values?: Record<string, (question: Question<Data>, memories: Memory[]) => string>
  /** The placeholders that a user's template must have (`context` and `question`). */
  required?: string[]
}

export type JudgePrompt<Verdict = unknown> = Prompt & Omit<JudgeRequest<Verdict>, 'messages'>

/** How questions are answered and graded under the chosen options and judge. */
export interface Protocol<Data = unknown> {
  answer: AnswerPrompt<Data>
  /** Every prompt that `grade` may give the judge, by name. */
  judges: Record<string, JudgePrompt>
  /** The benchmark's own metrics. One with the name of a standard metric replaces it. */
  metrics?: readonly MetricSpec[]
  /** The metric that reports lead with and a baseline gates by default (`accuracy`). */
  headline?: string
  /** The headline of a run in which no model or backend writes the answers. */
  retrievalHeadline?: string
  /** Grading needs no judge, as in multiple choice. */
  judgeless?: boolean
  /** Replaces the extractive answerer that is used when there is no model. */
  answerWithoutModel?(question: Question<Data>, memories: Memory[]): string
  /** Retrieval scores beyond evidence recall. Memories carry the data set's own ids. */
  scoreRetrieval?(question: Question<Data>, memories: Memory[], topK: number): Scores
  /** Scores that need no judge. They replace the standard F1 and BLEU of the same name. */
  scoreAnswer?(question: Question<Data>, answer: string): Scores
  grade(attempt: Attempt<Data>): Awaitable<Grade>
  /** Judge calls that a question is expected to take, for the plan (1). */
  judgeCalls?(question: Question<Data>): number
}

export interface Attempt<Data = unknown> {
  question: Question<Data>
  /** Empty for the `search` and `list` tasks. */
  answer: string
  memories: Memory[]
  /** The answer came without its memories, so nothing can be said of retrieval. */
  memoriesUnknown?: boolean
  /** `null` under the lexical judge. */
  judge: Judge | null
}

export interface Judge {
  /** One model call. A reply that `read` rejects is never cached, and makes the case an error. */
  ask<Verdict>(request: JudgeRequest<Verdict>): Promise<Verdict>
  /** As `ask`, with one of the protocol's `judges`. */
  verdict<Verdict>(prompt: JudgePrompt<Verdict>, values: PromptValues): Promise<Verdict>
}

export interface Decoding {
  maxTokens?: number
  /** Request fields as a published harness sends them. `null` removes one; the user's params win. */
  params?: Record<string, unknown>
}

export interface JudgeRequest<Verdict> extends Decoding {
  messages: Message[]
  /** Gets the reply without any leading think block. Throws if it holds no valid verdict. */
  read(reply: string): Verdict
  /** Ask for a JSON object, or for one that fits this JSON Schema, where the server can. */
  json?: boolean | Record<string, unknown>
}

export interface Grade {
  /** Whether the case is green. */
  correct: boolean
  /** Usually includes `accuracy`. Leave out what does not apply; F1 and BLEU are added. */
  scores: Scores
  reason?: string
  nuggets?: Nugget[]
  /** Further JSON for the record, such as the chosen option. */
  details?: Record<string, unknown>
}
