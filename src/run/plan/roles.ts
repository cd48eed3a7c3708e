import { reaches } from '../../analysis/stats/metric.ts'
import { applyTemplates, readTemplates } from '../../benchmark/templates.ts'
import { type Endpoint, missingEndpoint, resolveEndpoints } from '../../config/endpoints.ts'
import type { Settings } from '../../config/schema.ts'
import type { Env } from '../../config/variables.ts'
import type { Awaitable } from '../../contract/adapter.ts'
import type { JudgeKind, Protocol } from '../../contract/benchmark.ts'
import type { Fallback, Profile, Templates } from '../../contract/manifest.ts'
import { UserError } from '../../support/errors.ts'
import type { Answerer } from '../answerers/answerer.ts'
import { chooseAnswerer } from '../answerers/choose.ts'
import type { Replay } from './replay.ts'

/** Who answers and who judges, by which rules, and what reports must say of that. */
export interface Roles {
  answerer: Answerer
  judge: JudgeKind | 'none'
  /** Present only if the run will call it. */
  judgeEndpoint?: Endpoint
  protocol: Protocol
  /** The user's templates, where a model got them. */
  templates: Templates
  fallbacks: Fallback[]
  notes: string[]
}

export async function chooseRoles(
  settings: Settings,
  env: Env,
  replay: Replay | undefined,
  profile: Profile | undefined,
  protocolFor: (judge: JudgeKind) => Awaitable<Protocol>,
): Promise<Roles> {
  const endpoints = resolveEndpoints(settings, env)
  const kind = settings.judge ?? (endpoints.judge ? modelJudgeOf(profile) : 'lexical')
  const given = readTemplates(settings)
  const { protocol, changed } = applyTemplates(await protocolFor(kind), given)

  const answeredRun = replay?.from === 'judge' ? replay.manifest : undefined
  const answerer = chooseAnswerer(settings, protocol, endpoints.answer, answeredRun)
  if (replay && answerer.withStore)
    throw new UserError('A replay has no backend that could answer. Unset MEMTRIAL_ANSWERER.')

  const judge = reaches(settings.until, 'judge') && !protocol.judgeless ? kind : 'none'
  const usesJudgeModel = judge === 'builtin' || judge === 'published'
  if (usesJudgeModel && !endpoints.judge) throw missingEndpoint('judge', `MEMTRIAL_JUDGE=${judge}`)

  const fallbacks: Fallback[] = []
  if (answerer.isFallback && !settings.answerer && settings.judge !== 'lexical')
    fallbacks.push('answerer')
  if (judge === 'lexical' && !settings.judge) fallbacks.push('judge')
  const templates = {
    answer: answerer.model ? changed.answer : answeredRun?.templates?.answer,
    judge: usesJudgeModel ? changed.judge : undefined,
  }
  const notes = [
    given.answer !== undefined &&
      !answerer.model &&
      'No model answers, so MEMTRIAL_ANSWER_TEMPLATE is not used.',
    given.judge !== undefined &&
      !usesJudgeModel &&
      'No model judges, so MEMTRIAL_JUDGE_TEMPLATE is not used.',
    answerer.note,
    judge === 'lexical' &&
      'The lexical judge grades by word overlap, which misses paraphrase and negation.',
    fallbacks.length > 0 &&
      'For real scores set OPENAI_API_KEY, or MEMTRIAL_ANSWER_BASE_URL and MEMTRIAL_ANSWER_MODEL.',
  ].filter((note) => typeof note === 'string')
  const judgeEndpoint = usesJudgeModel ? endpoints.judge : undefined
  return { answerer, judge, judgeEndpoint, protocol, templates, fallbacks, notes }
}

/** The judge where there is a model and the settings name none. */
export function modelJudgeOf(profile: Profile | undefined): JudgeKind {
  return profile ? 'published' : 'builtin'
}
