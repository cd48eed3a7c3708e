import { reaches } from '../../analysis/stats/metric.ts'
import { type Endpoint, missingEndpoint, resolveEndpoints } from '../../config/endpoints.ts'
import type { Settings } from '../../config/schema.ts'
import type { Env } from '../../config/variables.ts'
import type { Awaitable } from '../../contract/adapter.ts'
import type { JudgeKind, Protocol } from '../../contract/benchmark.ts'
import type { Fallback } from '../../contract/record.ts'
import type { Replay } from './replay.ts'

/** Who answers and who judges. An endpoint is present only if the run will call it. */
export interface Roles {
  answerer: 'model' | 'extractive' | 'adapter' | 'replayed' | 'imported' | 'none'
  judge: JudgeKind | 'none'
  answerEndpoint?: Endpoint
  judgeEndpoint?: Endpoint
}

interface Choice extends Roles {
  protocol: Protocol
  fallbacks: Fallback[]
  notes: string[]
}

const NOTES: Partial<Record<Roles['answerer' | 'judge'], string>> = {
  extractive: 'The extractive answerer only picks a passage from the retrieved memories.',
  adapter: "The backend wrote its own answers, so they are not comparable with the answer model's.",
  lexical: 'The lexical judge grades by word overlap, which misses paraphrase and negation.',
}

const MODEL_CURE =
  'For real scores set OPENAI_API_KEY, or MEMTRIAL_ANSWER_BASE_URL and MEMTRIAL_ANSWER_MODEL.'

export async function chooseRoles(
  settings: Settings,
  env: Env,
  replay: Replay | undefined,
  protocolFor: (judge: JudgeKind) => Awaitable<Protocol>,
): Promise<Choice> {
  const endpoints = resolveEndpoints(settings, env)
  const isJudged = reaches(settings.until, 'judge')
  const kind = settings.judge ?? (endpoints.judge ? 'builtin' : 'lexical')
  const protocol = await protocolFor(kind)
  const judge = isJudged && !protocol.judgeless ? kind : 'none'
  const answerer = answererOf(settings, replay, endpoints.answer)

  const usesJudgeModel = judge === 'builtin' || judge === 'published'
  if (answerer === 'model' && !endpoints.answer)
    throw missingEndpoint('answer', 'MEMTRIAL_ANSWERER=model')
  if (usesJudgeModel && !endpoints.judge) throw missingEndpoint('judge', `MEMTRIAL_JUDGE=${judge}`)

  const standsIn =
    answerer === 'replayed'
      ? replay?.manifest.fallbacks.includes('answerer')
      : answerer === 'extractive'
  const fallbacks: Fallback[] = []
  if (standsIn && !settings.answerer && settings.judge !== 'lexical') fallbacks.push('answerer')
  if (judge === 'lexical' && !settings.judge) fallbacks.push('judge')
  return {
    answerer,
    judge,
    answerEndpoint: answerer === 'model' ? endpoints.answer : undefined,
    judgeEndpoint: usesJudgeModel ? endpoints.judge : undefined,
    protocol,
    fallbacks,
    notes: [
      NOTES[answerer] ?? [],
      NOTES[judge] ?? [],
      fallbacks.length > 0 ? MODEL_CURE : [],
    ].flat(),
  }
}

function answererOf(
  settings: Settings,
  replay: Replay | undefined,
  endpoint: Endpoint | undefined,
): Roles['answerer'] {
  if (!reaches(settings.until, 'answer')) return 'none'
  if (replay?.from === 'judge') return 'replayed'
  return settings.answerer ?? (endpoint ? 'model' : 'extractive')
}
